"""Input past a limit is refused by the real command, with little memory and CPU time to spend."""

import gzip
import io
import json
import os
import subprocess
import sys
import tarfile
import zipfile

import polars as pl
import pytest
import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from newsgraph.tables.limits import MAX_COLUMNS, MAX_RECORD

pytest.importorskip("resource")

MEMORY = 2**30
CPU_SECONDS = 20
CAPPED = f"""
import resource
resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY}, {MEMORY}))
resource.setrlimit(resource.RLIMIT_CPU, ({CPU_SECONDS}, {CPU_SECONDS}))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
from newsgraph.cli import main
main()
"""
# Each thread's stack counts against the cap, so their number must not follow the machine's cores.
FEW_THREADS = dict.fromkeys(["POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")


def capped(folder, *arguments):
    """The exit status and all that was printed."""
    result = subprocess.run(
        [sys.executable, "-c", CAPPED, "--store", "news.db", *arguments],
        cwd=folder,
        env=os.environ | FEW_THREADS,
        capture_output=True,
        text=True,
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result.returncode, result.stdout + result.stderr


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(cells, changed=None):
    with xlsxwriter.Workbook(packed := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for place, value in cells.items():
            sheet.write(place, value)
    with zipfile.ZipFile(packed) as archive:
        return zipped({name: archive.read(name) for name in archive.namelist()} | (changed or {}))


def ods(rows):
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table")
    )
    table = f"<office:document-content {spaces}><table:table>{rows}</table:table></office:document-content>"
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": table})


def parquet(table):
    table.write_parquet(packed := io.BytesIO())
    return packed.getvalue()


def gzip_bomb(start=b""):
    """16 GB."""
    return gzip.compress(start) + gzip.compress(b" " * 2**24) * 1000


def tar_bomb():
    member = tarfile.TarInfo("a.txt")
    member.size = 2**32
    return gzip_bomb(member.tobuf())


def one_text_many_times():
    """2 GB, of which the file keeps a megabyte once."""
    strings = f"<sst><si><t>text</t></si><si><t>{'a' * 2**20}</t></si></sst>"
    cells = {"A1": "text"} | {f"A{row}": "long" for row in range(2, 2000)}
    return workbook(cells, {"xl/sharedStrings.xml": strings})


def laughs(root, body):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    return f'<?xml version="1.0"?><!DOCTYPE {root} [<!ENTITY e0 "ha">{entities}]><{root}>{body}</{root}>'


WIDE = "id,text," + ",".join(f"c{n}" for n in range(MAX_COLUMNS - 2)) + "\n"
WARC = b"WARC/1.0\r\nWARC-Type: resource\r\nContent-Type: text/html\r\nContent-Length: 9999999999\r\n\r\n"
CELL = "<c><v>1</v></c>"
UNPLACED = (
    f'<worksheet><sheetData><row>{CELL * 9000}</row><row r="999999">{CELL}</row></sheetData></worksheet>'
)
UNPACKS, LONG, DEEP, SPARSE = "600 times its size", "than the limit", "nested too deeply", "spans"

TABLES = {
    "bomb.csv.gz": (gzip_bomb, UNPACKS),
    "bomb.json.gz": (gzip_bomb, UNPACKS),
    "bomb.zip": (lambda: zipped({"a.csv": b"\n" * 2**25}), UNPACKS),
    "bomb.xlsx": (lambda: zipped({"xl/sharedStrings.xml": bytes(2**25)}), UNPACKS),
    "repeated.xlsx": (one_text_many_times, UNPACKS),
    "far.xlsx": (lambda: workbook({"A1": "id", "XFD1048576": "stray"}), SPARSE),
    "unplaced.xlsx": (lambda: workbook({}, {"xl/worksheets/sheet1.xml": UNPLACED}), SPARSE),
    "wide.jsonl": (lambda: json.dumps(dict.fromkeys(range(10**5))), "16,384 columns"),
    "repeated.ods": (
        lambda: ods(
            '<table:table-row table:number-rows-repeated="90000">'
            '<table:table-cell table:number-columns-repeated="1000" office:value="1"/></table:table-row>'
        ),
        SPARSE,
    ),
    "rows.parquet": (lambda: parquet(pl.select(text=pl.repeat(True, 2 * 10**7))), UNPACKS),
    "repeated.parquet": (
        lambda: parquet(pl.select(text=pl.repeat("a" * 2**20, 2000, dtype=pl.Categorical))),
        UNPACKS,
    ),
    "open-quote.csv": (lambda: 'id,text\n1,"' + ("x" * 999 + "\n") * (MAX_RECORD // 999), LONG),
    "long.jsonl": (lambda: '{"text": "' + "x" * MAX_RECORD, LONG),
    "long.json": (lambda: '["' + "x" * (MAX_RECORD + 2**17), LONG),
    "deep.jsonl": (lambda: '{"text": ' + "[" * 10**6, DEEP),
    "deep.json": (lambda: '[{"text": ' + '{"a":' * 10**6, DEEP),
    "wide.csv": (lambda: "a," * (MAX_RECORD // 2 - 1), "16,384 columns"),
    "short-rows.csv": (lambda: WIDE + "1,\n" * 10**5, SPARSE),
}
ARTICLES = {
    "bomb.tar.gz": (tar_bomb, UNPACKS),
    "bomb.warc.gz": (lambda: gzip_bomb(WARC), UNPACKS),
    "header.warc": (lambda: b"WARC/1.0\r\nX: a\r\n" + b" a\r\n" * 2**21, LONG),
    "deep.html": (lambda: "<div>text " * 10**5, "2,048 levels"),
    "attributes.html": (lambda: "<p " + " ".join(f"a{n}=1" for n in range(10**6)), "10,000 attributes"),
    "long.txt": (lambda: "x" * (MAX_RECORD + 1), LONG),
    "tags.html": (lambda: "<p>" * 10**6, "300,000 tags"),
}
CLUSTER = ["cluster", "-o", "out.csv"]
SETTINGS = ["cluster", "none.csv", "-o", "out.csv", "--settings"]
OTHERS = {
    "keys.jsonl": (lambda: "".join(f'{{"k{n % 16_000}": 1}}\n' for n in range(10**5)), SPARSE, CLUSTER),
    "deep.toml": (lambda: "a = " + "[" * 10**5, DEEP, SETTINGS),
    "dotted.toml": (lambda: "a." * 10**5 + "a = 1", DEEP, SETTINGS),
    "long.toml": (lambda: "# a comment\n" * 10**6, LONG, SETTINGS),
    "bomb.opml.gz": (gzip_bomb, UNPACKS, ["feeds", "import"]),
    "tags.opml": (lambda: "<opml>" + "<outline>" * 10**6, "300,000 tags", ["feeds", "import"]),
    "lines.txt": (lambda: "a\n" * 10**7, "300,000 lines", ["feeds", "import"]),
    "sparse.xlsx": (*TABLES["far.xlsx"], CLUSTER),
    "texts.parquet": (*TABLES["repeated.parquet"], CLUSTER),
    "padded.csv": (*TABLES["short-rows.csv"], CLUSTER),
}


def write(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def test_the_cap_bites():
    greedy = CAPPED.replace("main()", f"bytearray({MEMORY})")
    assert b"MemoryError" in subprocess.run([sys.executable, "-c", greedy], capture_output=True).stderr


def test_one_import_refuses_them_all_and_goes_on(tmp_path):
    files = TABLES | ARTICLES
    for name, (make, _) in files.items():
        write(tmp_path, name, make())
    write(tmp_path, "fine.txt", "Ana Roe spoke.")
    status, said = capped(tmp_path, "import", *files, "fine.txt", "--workers", "1")
    assert status == 1 and "Added 1 article;" in said, said[-2000:]
    for name, (_, cause) in files.items():
        assert any(line.startswith(name) and cause in line for line in said.splitlines()), name


@pytest.mark.parametrize("name", OTHERS)
def test_other_readers_refuse(tmp_path, name):
    make, cause, command = OTHERS[name]
    write(tmp_path, name, make())
    status, said = capped(tmp_path, *command, name)
    assert status == 1 and cause in said and name in said, said


def test_xml_entities_are_not_expanded(tmp_path):
    outline = '<body><outline text="&e12;" xmlUrl="https://a.example/rss"/></body>'
    write(tmp_path, "a.opml", laughs("opml", outline))
    assert capped(tmp_path, "feeds", "import", "a.opml") == (0, "Feeds added: 1. Already subscribed: 0.\n")
    strings = laughs("sst", "<si><t>text</t></si><si><t>&e12;</t></si>")
    write(tmp_path, "a.xlsx", workbook({"A1": "text", "A2": "b"}, {"xl/sharedStrings.xml": strings}))
    status, said = capped(tmp_path, "import", "a.xlsx")
    assert status == 1 and "a.xlsx: it is empty, damaged" in said, said


def test_what_is_just_within_the_limits_is_read_under_the_same_caps(tmp_path):
    write(tmp_path, "wide.csv", WIDE + "1,Ana Roe spoke." + "," * (MAX_COLUMNS - 2))
    cells = {xl_rowcol_to_cell(row, n): f"c{n}" for row in range(2) for n in range(1, 4000)}
    write(tmp_path, "wide.xlsx", workbook(cells | {"A1": "text", "A2": "Di Loe spoke."}))
    write(tmp_path, "far.xlsx", workbook({"A1": "text", "A2": "Ed Moe spoke.", "I1048576": " "}))
    write(tmp_path, "deep.jsonl", '{"text": "Ben Doe spoke.", "more": ' + "[" * 500 + "]" * 500 + "}")
    write(tmp_path, "long.json", json.dumps([{"text": "Cy Poe spoke.", "raw": "x" * (MAX_RECORD - 100)}]))
    assert capped(tmp_path, "import", "wide.csv", "wide.xlsx", "far.xlsx", "deep.jsonl", "long.json")[
        1
    ].startswith("Added 5 articles.")
