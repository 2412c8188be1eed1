from urllib.parse import urlsplit

from newsgraph.demo import sample_articles


def test_the_sample_is_the_same_at_every_call():
    assert sample_articles() == sample_articles()


def test_every_mention_points_at_its_text():
    for article in sample_articles():
        assert article["mentions"]
        for mention in article["mentions"]:
            assert article["text"][mention["start"] : mention["end"]] == mention["text"]


def test_every_article_is_marked_as_fiction():
    for article in sample_articles():
        assert "fiction" in article["text"]
        assert urlsplit(article["url"]).hostname.endswith(".example")
        assert not set("<>{}|") & set(article["title"] + article["text"])
