"""Every benchmark in turn, in 20 minutes on two quiet cores. docs/measurements.md has the figures.

    python benchmarks/run.py --data DIR [--quick] [--long] [--splink PYTHON] [--nomenklatura PYTHON]
                             [NAME ...]

The peers need `pip install '.[benchmarks]'` and spaCy's en_core_web_sm and en_core_web_lg. Splink and
nomenklatura may live in environments of their own.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import allsides

HERE = Path(__file__).parent
LONG = ("endurance", "pairs", "scale")
"""These run only with --long, or by name."""


def benchmarks(options, store):
    """The script and arguments of each."""
    data, built = ["--data", options.data], ["--store", store]
    return {
        "features": ["features"],
        "questions": ["features", *built],
        "importing": ["importing", *data],
        "languages": ["languages", *data],
        "reprints": ["reprints", *data],
        "coreference": ["coreference", *data],
        "quotes": ["quotes", *data],
        "roles": ["roles", *data],
        "daemon": ["daemon", *data, "extraction", "throughput"],
        "compare": ["compare", *data, "--peer-python", options.nomenklatura],
        "graph": ["graph", *built],
        "report": ["report", *built],
        "serve": ["serve", *built, "--read-only"],
        "resolution": ["resolution", *data, *built],
        "verdicts": ["incremental", "verdicts", *built],
        "updates": ["incremental", "updates", *built],
        "linkage": ["linkage", *data, "--peer-python", options.splink],
        "neo4j_sync": ["neo4j_sync"],
        "endurance": ["daemon", *data, "verdicts", "memory", "kills"],
        "pairs": ["graph", "--scale", "500000" if options.quick else "9300000"],
        "scale": ["scale"],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--quick", action="store_true", help="small forms, whose figures are not the docs'")
    parser.add_argument("--long", action="store_true", help=f"also {', '.join(LONG)}")
    parser.add_argument("--splink", metavar="PYTHON", default=sys.executable)
    parser.add_argument("--nomenklatura", metavar="PYTHON", default=sys.executable)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        known = benchmarks(options, Path(folder, "allsides.db"))
        if unknown := set(options.names) - set(known):
            parser.error(f"no benchmark {min(unknown)!r}; there are {', '.join(known)}")
        chosen = options.names or [name for name in known if options.long or name not in LONG]
        if any("--store" in known[name] for name in chosen):
            allsides(options, Path(folder))
        failed = []
        for name in chosen:
            print(f"\n== {name}", flush=True)
            (script, *arguments), start = known[name], time.perf_counter()
            words = [sys.executable, HERE / f"{script}.py", *arguments, *["--quick"] * options.quick]
            failed += [name] * bool(subprocess.run(words, check=False).returncode)
            print(f"({name} took {time.perf_counter() - start:.0f} s)", flush=True)
    if not (options.names or options.long):
        print(f"\nNot run without --long: {', '.join(LONG)}")
    sys.exit(f"Failed, or missed a target: {', '.join(failed)}" if failed else None)


if __name__ == "__main__":
    main()
