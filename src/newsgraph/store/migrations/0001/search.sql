-- Finds an alias by its last word. The expression must stay the same as store.search.LAST_WORD.
CREATE INDEX aliases_by_last_word ON aliases (
    substr(folded, length(rtrim(folded, replace(folded, ' ', ''))) + 1),
    folded,
    articles
);
