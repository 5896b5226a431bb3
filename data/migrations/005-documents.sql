-- A file or a memory. Ids are never reused, so nothing that was made from one can meet another.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project TEXT NOT NULL,
    shared INTEGER NOT NULL DEFAULT 0,
    title TEXT NOT NULL,
    folder TEXT,
    path TEXT, -- NULL for a memory
    created_ms INTEGER NOT NULL,
    named INTEGER NOT NULL DEFAULT 0, -- the file was added by its name, not found in a folder
    stamp TEXT, -- the file's size and times when it was read
    digest INTEGER NOT NULL DEFAULT 0, -- of its chunks
    category TEXT, -- these two are a memory's
    content TEXT
);
CREATE INDEX documents_by_path ON documents (project, path);

-- A chunk's text never changes: a document that has changed gets new chunks.
CREATE TABLE chunks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    heading TEXT,
    page INTEGER NOT NULL DEFAULT 0,
    line INTEGER NOT NULL DEFAULT 0,
    text TEXT NOT NULL
);
CREATE INDEX chunks_by_document ON chunks (document_id, position);
