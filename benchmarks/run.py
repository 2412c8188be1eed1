"""Every benchmark in turn. Use a quiet machine; in full they take over an hour on two cores.

    python benchmarks/run.py --data DIR [--quick] [--splink PYTHON SCRIPT] [--nomenklatura PYTHON] [NAME ...]

The peers need `pip install '.[benchmarks]'` and spaCy's en_core_web_sm and en_core_web_lg. Splink and
nomenklatura may live in environments of their own.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import command

HERE = Path(__file__).parent


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--splink", nargs=2, metavar=("PYTHON", "SCRIPT"))
    parser.add_argument("--nomenklatura", metavar="PYTHON", default=sys.executable)
    options = parser.parse_args()
    data = ["--data", options.data]
    splink = options.splink and ["--peer-python", options.splink[0], "--peer-script", options.splink[1]]
    with tempfile.TemporaryDirectory() as folder:
        store = ["--store", Path(folder, "allsides.db")]
        benchmarks = {
            **dict.fromkeys(["importing", "reprints", "coreference", "daemon"], data),
            "compare": [*data, "--peer-python", options.nomenklatura],
            "resolution": data + store,
            **dict.fromkeys(["graph", "report"], store),
            "linkage": data + (splink or []),
            **dict.fromkeys(["neo4j_sync", "scale"], ()),
        }
        if unknown := set(options.names) - set(benchmarks):
            parser.error(f"no benchmark {min(unknown)!r}; there are {', '.join(benchmarks)}")
        chosen = {name: benchmarks[name] for name in options.names or benchmarks}
        if any("--store" in arguments for arguments in chosen.values()):
            command(
                "import", *store, *sorted(options.data.glob("news/allsides-*"))[-1 if options.quick else 0 :]
            )
            command("build", *store)
        failed = []
        for name, arguments in chosen.items():
            print(f"\n== {name}", flush=True)
            script = [sys.executable, HERE / f"{name}.py", *arguments, *["--quick"] * options.quick]
            failed += [name] * bool(subprocess.run(script, check=False).returncode)
    sys.exit(f"Failed, or missed a target: {', '.join(failed)}" if failed else None)


if __name__ == "__main__":
    main()
