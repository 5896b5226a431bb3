-- The conversation that a call belongs to, and the folder that an agent CLI keeps it under.
ALTER TABLE calls ADD COLUMN session TEXT;
ALTER TABLE calls ADD COLUMN cwd TEXT;
CREATE INDEX calls_by_session ON calls (session) WHERE session IS NOT NULL;
