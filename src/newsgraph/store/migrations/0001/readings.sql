-- What the tagger and the coreference found in an article; store/readings.py gives the packed layouts.
CREATE TABLE readings (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,   -- rises at every reading, so a build knows what is new
    article INTEGER NOT NULL UNIQUE REFERENCES articles,
    tagger TEXT NOT NULL,
    chains BLOB NOT NULL,
    mentions BLOB NOT NULL,
    topic BLOB NOT NULL,
    context BLOB NOT NULL
);

CREATE TABLE names (
    key INTEGER PRIMARY KEY,        -- a hash of the text
    text TEXT NOT NULL
);
