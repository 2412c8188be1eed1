CREATE TABLE articles (
    key INTEGER PRIMARY KEY,        -- order of arrival: no result may depend on it
    id TEXT NOT NULL UNIQUE,        -- the imported id, or one made from the content
    url TEXT,
    source TEXT,
    published TEXT,                 -- UTC, as 2020-01-31T09:30:00Z
    seen TEXT NOT NULL,             -- when it reached this store
    title TEXT NOT NULL,
    story INTEGER NOT NULL,         -- shared by reprints, whatever their order of arrival
    english INTEGER NOT NULL,
    digest BLOB NOT NULL DEFAULT x'',       -- a hash of url, source, published, title and text
    characters INTEGER NOT NULL DEFAULT 0,  -- the length of the text, even after it has been dropped
    given INTEGER,                  -- a hash of the mentions that came with it, if any did
    page INTEGER                    -- a hash of the saved web page that it was extracted from
);
CREATE INDEX articles_by_story ON articles (story);

CREATE TABLE texts (
    article INTEGER PRIMARY KEY REFERENCES articles,
    text TEXT NOT NULL
);

-- What ingest/reprints.py compares, and its index.
CREATE TABLE sketches (
    article INTEGER PRIMARY KEY REFERENCES articles,
    sketch BLOB NOT NULL
);

CREATE TABLE bands (
    band INTEGER NOT NULL,
    article INTEGER NOT NULL,
    PRIMARY KEY (band, article)
) WITHOUT ROWID;
