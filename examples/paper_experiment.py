"""Rerun the fusion paper's Table 1 on your own corpus, beside newsgraph's default method.

    python examples/paper_experiment.py newsgraph.db pairs.csv curves.png

The pairs are names that you have labelled: columns name_a, name_b and same (1 or 0).
"""

import sys

import newsgraph

if len(sys.argv) != 4:
    sys.exit(__doc__)
store, pairs, picture = sys.argv[1:]

with newsgraph.open(store, readonly=True) as news:
    experiment = news.eval_paper(pairs)

print(f"{'method':56} precision  recall")
for method, precision, recall in experiment.table["method", "precision", "recall"].rows():
    print(f"{method:56} {precision:9.1%} {recall:7.1%}")

print("\nTrue pairs within reach of each source of candidates:")
for source, share in experiment.reach.items():
    print(f"  {source:24} {share:6.1%}")

experiment.plot(picture)
