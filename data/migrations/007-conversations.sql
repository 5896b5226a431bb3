-- Each turn of a conversation is a run, which holds its text.
CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    ended INTEGER NOT NULL DEFAULT 0
);
ALTER TABLE runs ADD COLUMN conversation_id TEXT;
CREATE INDEX runs_by_conversation ON runs (conversation_id) WHERE conversation_id IS NOT NULL;
