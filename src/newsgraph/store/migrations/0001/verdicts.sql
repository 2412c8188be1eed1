-- What people decided. Rows are never deleted: undoing one retires it.
CREATE TABLE verdicts (
    number INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,          -- JSON; its shape depends on the kind
    author TEXT NOT NULL,
    note TEXT,
    made TEXT NOT NULL,
    retired TEXT,
    retired_by INTEGER REFERENCES verdicts   -- the later verdict that contradicts it; empty for an undo
);
