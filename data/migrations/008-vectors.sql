-- Vectors are comparable only within a space. Of a model's spaces, the last used is in force.
CREATE TABLE vector_spaces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    model TEXT NOT NULL,
    dimensions INTEGER NOT NULL, -- 0 until the model has first answered
    used_ms INTEGER NOT NULL,
    UNIQUE (model, dimensions)
);

-- The chunks that a space lacks, so that finding there are none takes no time.
CREATE TABLE vector_queue (
    space_id INTEGER NOT NULL,
    chunk_id INTEGER NOT NULL,
    document_id INTEGER NOT NULL,
    due_ms INTEGER NOT NULL DEFAULT 0, -- one that was refused waits until then
    PRIMARY KEY (space_id, chunk_id)
) WITHOUT ROWID;

CREATE TABLE vectors (
    space_id INTEGER NOT NULL,
    chunk_id INTEGER NOT NULL,
    document_id INTEGER NOT NULL,
    block_id INTEGER, -- NULL while it is loose, and so is searched from this table
    exact BLOB NOT NULL, -- 32-bit floats
    UNIQUE (chunk_id, space_id)
);
CREATE INDEX vectors_by_block ON vectors (space_id, block_id);

-- Coarse copies of many vectors in one row, which is what a search reads.
CREATE TABLE vector_blocks (
    id INTEGER PRIMARY KEY,
    space_id INTEGER NOT NULL,
    entries BLOB NOT NULL
);
CREATE INDEX vector_blocks_by_space ON vector_blocks (space_id);

CREATE TRIGGER vector_space_added AFTER INSERT ON vector_spaces BEGIN
    INSERT INTO vector_queue (space_id, chunk_id, document_id)
    SELECT NEW.id, id, document_id FROM chunks;
END;

CREATE TRIGGER vector_space_deleted AFTER DELETE ON vector_spaces BEGIN
    DELETE FROM vector_queue WHERE space_id = OLD.id;
    DELETE FROM vectors WHERE space_id = OLD.id;
    DELETE FROM vector_blocks WHERE space_id = OLD.id;
END;

CREATE TRIGGER chunk_needs_vectors AFTER INSERT ON chunks BEGIN
    INSERT INTO vector_queue (space_id, chunk_id, document_id)
    SELECT id, NEW.id, NEW.document_id FROM vector_spaces;
END;

-- The whole block goes, so no trace of the chunk stays. Its other vectors come loose.
CREATE TRIGGER chunk_takes_its_vectors AFTER DELETE ON chunks BEGIN
    DELETE FROM vector_queue WHERE space_id IN (SELECT id FROM vector_spaces) AND chunk_id = OLD.id;
    DELETE FROM vector_blocks WHERE id IN (SELECT block_id FROM vectors WHERE chunk_id = OLD.id);
    DELETE FROM vectors WHERE chunk_id = OLD.id;
END;

CREATE TRIGGER vector_block_deleted AFTER DELETE ON vector_blocks BEGIN
    UPDATE vectors SET block_id = NULL WHERE space_id = OLD.space_id AND block_id = OLD.id;
END;
