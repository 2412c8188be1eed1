"""Time writing the AllSides report, and opening it in headless Chromium.

    python benchmarks/report.py --data DIR [--quick]
    python benchmarks/report.py --store BUILT.db

The page counts as open when the network is drawn and painted. The processor time of its main thread is
given too, since a busy machine stretches that much less.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from measuring import allsides, timed
from playwright.sync_api import sync_playwright

import newsgraph


def open_page(browser, path):
    page = browser.new_page()
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")
    start = time.perf_counter()
    page.goto(path.as_uri())
    page.evaluate("new Promise(painted => requestAnimationFrame(() => setTimeout(painted)))")
    seconds = time.perf_counter() - start
    metrics = {metric["name"]: metric["value"] for metric in tools.send("Performance.getMetrics")["metrics"]}
    assert page.locator("circle").count()
    page.close()
    return seconds, metrics["ThreadTime"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path)
    parser.add_argument("--store", type=Path, help="a built store, to spare importing AllSides")
    parser.add_argument("--quick", action="store_true", help="its smallest file only")
    options = parser.parse_args()
    if not (options.data or options.store):
        parser.error("give --data or --store")
    with tempfile.TemporaryDirectory() as scratch:
        with newsgraph.open(options.store or allsides(options, Path(scratch)), readonly=True) as news:
            seconds, path = timed(lambda: news.report(Path(scratch, "report.html")), time.perf_counter)
            print(f"written in {seconds:.1f} s, {path.stat().st_size / 1e6:.1f} MB")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--host-resolver-rules=MAP * ~NOTFOUND"]
            )
            runs = [open_page(browser, path) for _ in range(3)]
    seconds, processor = map(statistics.median, zip(*runs, strict=True))
    print(f"opened in {seconds:.2f} s, with {processor:.2f} s of processor time (medians of 3)")


if __name__ == "__main__":
    main()
