CREATE TABLE builds (
    number INTEGER PRIMARY KEY,
    finished TEXT NOT NULL,
    full INTEGER NOT NULL,          -- 0 for an update that only added the newest articles
    revision INTEGER NOT NULL,      -- the last reading that it covers
    verdicts INTEGER NOT NULL,      -- how many changes to the verdicts it covers
    settings TEXT NOT NULL,         -- JSON
    versions TEXT NOT NULL,         -- JSON
    fingerprint TEXT NOT NULL,
    statistics TEXT NOT NULL        -- JSON
);

CREATE TABLE entities (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,        -- the key as users see it
    type TEXT NOT NULL,
    name TEXT NOT NULL,
    articles INTEGER NOT NULL,      -- those where it counts, so not bylines and teasers
    units INTEGER NOT NULL,         -- the same in what the graph counts: stories, articles or outlets
    first_seen TEXT,
    last_seen TEXT
);

-- Every id that was issued and is no longer an entity's.
CREATE TABLE retired_ids (
    key INTEGER PRIMARY KEY,
    successor INTEGER,              -- the entity that it was merged into
    article INTEGER NOT NULL,       -- one of its appearances, by which it can be given back
    reference INTEGER NOT NULL
);

CREATE TABLE aliases (
    entity INTEGER NOT NULL,
    name TEXT NOT NULL,             -- as printed
    folded TEXT NOT NULL,           -- names.name_key of it
    articles INTEGER NOT NULL,
    PRIMARY KEY (entity, name)
) WITHOUT ROWID;
CREATE INDEX aliases_by_folded ON aliases (folded);

-- The pairs of names that were merged or nearly so, and why.
CREATE TABLE matches (
    entity_a INTEGER NOT NULL,
    name_a TEXT NOT NULL,
    entity_b INTEGER NOT NULL,      -- the same as entity_a where they were merged
    name_b TEXT NOT NULL,
    probability REAL NOT NULL,
    reason TEXT NOT NULL,           -- a short phrase for people
    evidence TEXT NOT NULL,         -- JSON: feature -> value
    PRIMARY KEY (entity_a, name_a, entity_b, name_b)
) WITHOUT ROWID;
CREATE INDEX matches_by_b ON matches (entity_b);

-- The entity of each resolved chain. Valid for readings up to the last build's revision.
CREATE TABLE appearances (
    article INTEGER NOT NULL,
    chain INTEGER NOT NULL,
    entity INTEGER NOT NULL,
    counted INTEGER NOT NULL,       -- 0 if it is named only in bylines, credits, teasers or repeated lines
    reference INTEGER NOT NULL,     -- a hash of the chain's type and folded name
    PRIMARY KEY (article, chain)
) WITHOUT ROWID;
CREATE INDEX appearances_by_entity ON appearances (entity, counted, article);

-- Mentions that a split took out of their chain, and the chain that they appear under instead.
CREATE TABLE moved_mentions (
    article INTEGER NOT NULL,
    chain INTEGER NOT NULL,
    name INTEGER NOT NULL,
    moved_to INTEGER NOT NULL,
    PRIMARY KEY (article, chain, name)
) WITHOUT ROWID;

-- Whom each name means at present, so that new articles are resolved without a full build.
CREATE TABLE shortcuts (
    reference INTEGER PRIMARY KEY,
    entity INTEGER NOT NULL         -- 0 for a name that is ignored, or is really of another type
);

-- Passages that an outlet prints in story after story.
CREATE TABLE repeated_passages (
    passage INTEGER PRIMARY KEY
);

CREATE TABLE edges (
    source INTEGER NOT NULL,        -- the smaller entity key
    target INTEGER NOT NULL,
    count INTEGER NOT NULL,
    expected REAL NOT NULL,
    chi2 REAL NOT NULL,
    p_value REAL NOT NULL,
    npmi REAL NOT NULL,
    PRIMARY KEY (source, target)
) WITHOUT ROWID;
CREATE INDEX edges_by_target ON edges (target);
