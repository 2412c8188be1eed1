import subprocess
import sys

HEAVY = {"aiohttp", "lxml", "neo4j", "networkx", "numpy", "onnxruntime", "polars", "scipy", "spacy"}


def test_the_command_line_loads_no_heavy_library_until_a_command_needs_it():
    script = "import sys, newsgraph.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "typer" in loaded and not HEAVY.intersection(loaded)


def test_an_import_of_plain_text_does_not_load_polars(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Ana Silva flew to Lima."}')
    script = "import sys, newsgraph as n; print(n.open('a').import_articles('a.jsonl').added, *sys.modules)"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=tmp_path)
    added, *loaded = run.stdout.split()
    assert added == "1" and "polars" not in loaded
