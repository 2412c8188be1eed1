-- Times in these tables are seconds since 1970, and marks and keys are hashes (ingest/daemon/identity.py).

CREATE TABLE feeds (
    key INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, so a late answer cannot land on another feed
    url TEXT NOT NULL UNIQUE,               -- as the user gave it, and so trusted; may hold a password
    location TEXT,                          -- where a redirect or the site's page said the feed is
    home TEXT,                              -- the IP address that served `url`
    title TEXT,
    added REAL NOT NULL,
    due REAL NOT NULL,
    not_before REAL NOT NULL DEFAULT 0,     -- what Retry-After or a 410 asked; even `run --once` obeys it
    succeeded REAL,
    failures INTEGER NOT NULL DEFAULT 0,    -- in a row
    problem TEXT,
    gone INTEGER NOT NULL DEFAULT 0,
    etag TEXT,
    modified TEXT,
    digest INTEGER,                         -- of the body last parsed
    polls INTEGER NOT NULL DEFAULT 0,
    rate_entries REAL NOT NULL DEFAULT 0,
    rate_seconds REAL NOT NULL DEFAULT 1,
    hint REAL NOT NULL DEFAULT 0,
    last_entry REAL                         -- when something new was last found
);
CREATE INDEX feeds_by_due ON feeds (due);

-- Both the queue of pages to fetch and the memory of what has been: a row for each link and headline.
CREATE TABLE items (
    key INTEGER PRIMARY KEY,
    feed INTEGER NOT NULL,                  -- on whose trust it is fetched; kept when that feed is removed
    entry BLOB,                             -- what the feed said; dropped once there is nothing left to try
    seen REAL NOT NULL,
    due REAL,
    attempts INTEGER NOT NULL DEFAULT 0,
    revisions INTEGER NOT NULL DEFAULT 0,
    article INTEGER,
    poison TEXT                             -- why it was set aside
);
CREATE INDEX items_by_due ON items (feed, due) WHERE due IS NOT NULL;
CREATE INDEX items_set_aside ON items (feed) WHERE poison IS NOT NULL;

CREATE TABLE listings (
    feed INTEGER NOT NULL REFERENCES feeds ON DELETE CASCADE,
    item INTEGER NOT NULL,
    version INTEGER NOT NULL,               -- of this feed's wording, so that five feeds' do not look like edits
    alias INTEGER,                          -- recognises the entry when only its link's query has changed
    PRIMARY KEY (feed, item)
) WITHOUT ROWID;
CREATE INDEX listings_by_alias ON listings (alias) WHERE alias IS NOT NULL;

CREATE TABLE origins (
    article INTEGER PRIMARY KEY REFERENCES articles,
    feed INTEGER NOT NULL,
    origin TEXT NOT NULL,                   -- where the text is from: 'page' or 'feed'
    reason TEXT,                            -- why not from the page
    date REAL NOT NULL,
    kept_since REAL                         -- null once the retention setting has emptied the text
);
CREATE INDEX origins_by_age ON origins (kept_since) WHERE kept_since IS NOT NULL;

CREATE TABLE marks (
    mark INTEGER PRIMARY KEY,
    article INTEGER NOT NULL
);

-- Running totals, so that a feed's health costs the same in the second year as on the first day.
CREATE TABLE tallies (
    feed INTEGER NOT NULL,
    origin TEXT NOT NULL,
    articles INTEGER NOT NULL,
    PRIMARY KEY (feed, origin)
) WITHOUT ROWID;

CREATE TABLE gaps (
    feed INTEGER REFERENCES feeds ON DELETE CASCADE,    -- null when the daemon itself was down
    since REAL NOT NULL,
    until REAL NOT NULL,
    cause TEXT NOT NULL
);
CREATE INDEX gaps_by_feed ON gaps (feed);

CREATE TABLE pauses (
    server TEXT PRIMARY KEY,
    until REAL NOT NULL
) WITHOUT ROWID;
