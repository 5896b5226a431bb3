-- A row for each chunk, under the chunk's id. It holds terms as src/knowledge/terms.c makes them,
-- already folded and spaced, so all that is left to the tokeniser is the stemming.
CREATE VIRTUAL TABLE keywords USING fts5 (label, body, tokenize = 'porter ascii');

CREATE TRIGGER keywords_follow_chunks AFTER DELETE ON chunks
BEGIN
    DELETE FROM keywords WHERE rowid = old.id;
END;
