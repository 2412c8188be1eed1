CREATE TABLE articles (
    key INTEGER PRIMARY KEY,        -- order of arrival: no result may depend on it
    id TEXT NOT NULL UNIQUE,        -- the imported id, or one made from the content
    url TEXT,
    source TEXT,
    published TEXT,                 -- UTC, as 2020-01-31T09:30:00Z
    seen TEXT NOT NULL,             -- when it reached this store
    title TEXT NOT NULL,
    story INTEGER NOT NULL,         -- shared by reprints, whatever their order of arrival
    english INTEGER NOT NULL
);
CREATE INDEX articles_by_story ON articles (story);

CREATE TABLE texts (
    article INTEGER PRIMARY KEY REFERENCES articles,
    text TEXT NOT NULL
);
