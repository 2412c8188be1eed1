"""The demo's sample, imported with its true mentions and built once for the whole test session."""

import atexit
import functools
import shutil
import tempfile
from pathlib import Path

import newsgraph
from newsgraph.demo import sample_articles


@functools.cache
def built_sample():
    """The path of the built store. Open it read-only; a test that changes it takes `copy_sample`."""
    folder = Path(tempfile.mkdtemp(prefix="newsgraph-sample-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    with newsgraph.open(folder / "sample.db") as news:
        news.import_articles(sample_articles(), use_mentions=True, workers=1)
        news.build()
    return folder / "sample.db"


def copy_sample(folder):
    """Put a copy of the built store in a folder, under the name that the `cli` fixture uses."""
    return Path(shutil.copy(built_sample(), Path(folder) / "newsgraph.db"))
