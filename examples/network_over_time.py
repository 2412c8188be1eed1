"""Follow one person's network from year to year, and draw their share of the news.

python examples/network_over_time.py newsgraph.db "Robert Mueller" mueller.png
"""

import sys

from matplotlib.figure import Figure

import newsgraph

if len(sys.argv) != 4:
    sys.exit(__doc__)
store, name, picture = sys.argv[1:]

with newsgraph.open(store, readonly=True) as news:
    person = news.entity(name)
    first, last = person["first_seen"].year, person["last_seen"].year

    before = news.slice(during=first - 1)
    for year in range(first, last + 1):
        now = news.slice(during=year)
        ties = now.compare(before, person["id"])
        gained, lost = ties.filter(tied_other=False)["name"], ties.filter(tied=False)["name"]
        print(f"{year}: {ties['tied'].sum()} ties, of {len(now.edges()):,} in the whole network")
        print(f"  {len(gained):3} gained  {', '.join(gained[:4])}")
        print(f"  {len(lost):3} lost    {', '.join(lost[:4])}")
        before = now

    months = news.timeline(person["id"], since=first, until=last)

figure = Figure(figsize=(8, 3), layout="constrained")
axes = figure.subplots()
axes.plot(months["period"], months["share"] * 100)
axes.set(title=person["name"], ylabel="% of the month's stories", ylim=(0, None))
figure.savefig(picture)
