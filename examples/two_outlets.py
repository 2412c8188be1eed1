"""Compare whom two outlets write about, and whom they name together.

    python examples/two_outlets.py newsgraph.db "Fox*" "CNN*"

`newsgraph outlets` lists the outlets of a store.
"""

import sys

import newsgraph

if len(sys.argv) != 4:
    sys.exit(__doc__)
store, *outlets = sys.argv[1:]

with newsgraph.open(store, readonly=True) as news:
    # One outlet is a small sample, where chi-square is too eager and Bonferroni too strict.
    first, second = (news.slice(sources=outlet, test="g", correction="fdr") for outlet in outlets)

    for outlet, own, other in zip(outlets, (first, second), (second, first), strict=True):
        print(f"People more typical of {outlet} (its stories, the other's, ratio of their shares):")
        people = own.compare_coverage(other).head(5)
        for name, count, count_other, ratio in people["name", "count", "count_other", "ratio"].rows():
            print(f"  {name:44} {count:5} {count_other:5} {ratio:6.1f}")

        print(f"Ties in {outlet} alone:")
        ties = own.compare(other).filter(tied_other=False).sort("p_difference").head(5)
        for a, b, count, count_other in ties["source_name", "target_name", "count", "count_other"].rows():
            print(f"  {a + ' and ' + b:44} {count:5} {count_other:5}")
        print()
