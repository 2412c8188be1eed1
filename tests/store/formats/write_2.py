"""How ``2-study.db.xz`` was written. Format 2 is frozen: copy this for the next one, and do not run it."""

import lzma
import tempfile
from pathlib import Path

import newsgraph
from newsgraph.demo import sample_articles

HERE = Path(__file__).parent
GERMAN = {
    "id": "de",
    "published": "2023-05-01",
    "title": "Streik im Hafen",
    "text": "Die Ministerin Ingrid Solhaugen sagte am Montag, dass sie mit der Gewerkschaft über die Löhne "
    "verhandeln wolle. Solhaugen ist nicht zufrieden.",
}

with tempfile.TemporaryDirectory() as scratch:
    path, copy = Path(scratch, "old.db"), Path(scratch, "copy.db")
    path.write_bytes(lzma.decompress((HERE / "1-daemon.db.xz").read_bytes()))
    with newsgraph.open(path) as news:
        news.retag(workers=1)
        news.import_articles([*sample_articles()[:150], GERMAN], workers=1)
        news.build()
        news.merge("Tim Halvorsby", "Jim Halvorsby")
        news.rename("Katherine Marlbeck", "K. Marlbeck")
        cast = [{"id": "007", "name": "Ingrid Solhaugen"}, {"id": "008", "name": "Helen Ashgrave"}]
        news.link(cast, name="cast")
        news.watch("Ingrid Solhaugen")
        news.delete("fiction-0002")
        news.erase("Oliver Grantleigh")
        news.build()
        frames = news.articles, news.mentions, news.entities, news.edges, news.role_mentions, news.quotes
        print([len(frame()) for frame in frames])
        news.backup(copy)
    (HERE / "2-study.db.xz").write_bytes(lzma.compress(copy.read_bytes(), preset=9))
