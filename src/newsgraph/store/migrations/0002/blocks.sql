-- What lets one block of names be resolved again by itself. A full build fills these tables.
DROP TABLE shortcuts;

-- The corpus's tallies, packed by ranges of their keys: see store/statistics.py.
CREATE TABLE statistics (
    kind TEXT NOT NULL,
    page INTEGER NOT NULL,
    packed BLOB NOT NULL,
    UNIQUE (kind, page)
);

-- Where each name stands in each of the model's clusters, before any verdict: see store/postings.py.
CREATE TABLE postings (
    cluster INTEGER NOT NULL,       -- the key of its entity, unless a verdict says otherwise; 0 if unresolved
    reference INTEGER NOT NULL,
    type INTEGER NOT NULL,
    packed BLOB NOT NULL
);
CREATE UNIQUE INDEX postings_by_cluster ON postings (cluster, reference);
CREATE INDEX postings_by_reference ON postings (reference);

-- The pairs of entities that reach the floor, whether or not they are edges.
CREATE TABLE pairs (
    source INTEGER NOT NULL,
    target INTEGER NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (source, target)
) WITHOUT ROWID;
CREATE INDEX pairs_by_target ON pairs (target);

-- The names in each verdict that the results obey, and the entities that verdicts cut from those names' clusters.
CREATE TABLE obeyed (
    verdict INTEGER NOT NULL,       -- a hash of its number and content
    reference INTEGER NOT NULL,
    PRIMARY KEY (verdict, reference)
) WITHOUT ROWID;

CREATE TABLE split_off (
    reference INTEGER NOT NULL,
    key INTEGER NOT NULL,
    PRIMARY KEY (reference, key)
) WITHOUT ROWID;

-- The model's matches that a verdict hides or replaces by a derived one.
ALTER TABLE matches ADD COLUMN derived INTEGER NOT NULL DEFAULT 0;
CREATE TABLE overruled_matches (
    entity_a INTEGER NOT NULL,
    name_a TEXT NOT NULL,
    entity_b INTEGER NOT NULL,
    name_b TEXT NOT NULL,
    probability REAL NOT NULL,
    reason TEXT NOT NULL,
    evidence TEXT NOT NULL,
    PRIMARY KEY (entity_a, name_a, entity_b, name_b)
) WITHOUT ROWID;
CREATE INDEX overruled_matches_by_b ON overruled_matches (entity_b);

ALTER TABLE aliases ADD COLUMN outlets INTEGER NOT NULL DEFAULT 0;
CREATE INDEX retired_ids_by_successor ON retired_ids (successor);

-- Each person's commonest role in a few words: see query/descriptions.py.
CREATE TABLE descriptions (
    entity INTEGER PRIMARY KEY,
    description TEXT NOT NULL
);
