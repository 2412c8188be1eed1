-- The tables that entities are linked to, copied in so that the daemon needs no other file.
CREATE TABLE authorities (
    name TEXT PRIMARY KEY,
    position INTEGER NOT NULL,      -- the table linked last has the highest, and its ids are the ones exported
    setup TEXT NOT NULL,            -- JSON: the settings, and the model that was learned
    build INTEGER NOT NULL,         -- the last build that the links cover
    revision INTEGER NOT NULL,      -- and its last reading
    rows BLOB NOT NULL              -- Parquet
);

-- The best row of each table for each entity that has a candidate there.
CREATE TABLE links (
    entity INTEGER NOT NULL,
    authority TEXT NOT NULL REFERENCES authorities,
    authority_id TEXT NOT NULL,
    probability REAL NOT NULL,
    outcome TEXT NOT NULL,          -- link, review or new
    evidence TEXT NOT NULL,         -- JSON: what was weighed -> log-odds
    PRIMARY KEY (entity, authority)
) WITHOUT ROWID;

-- One accepted id for each linked entity.
CREATE VIEW authority_ids AS
SELECT entity, authority_id, max(position) AS position
FROM links JOIN authorities ON authorities.name = links.authority
WHERE outcome = 'link'
GROUP BY entity;
