import subprocess
import sys

HEAVY = {"aiohttp", "lxml", "neo4j", "networkx", "numpy", "onnxruntime", "polars", "scipy", "spacy"}


def test_the_command_line_loads_no_heavy_library_until_a_command_needs_it():
    script = "import sys, newsgraph.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "typer" in loaded and not HEAVY.intersection(loaded)
