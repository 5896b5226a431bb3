-- Messages between agents. A row outlasts its text, because the hourly limit counts rows.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    recipient TEXT NOT NULL,
    route TEXT NOT NULL, -- the agent and folder at each end
    sender_agent TEXT,
    sender_id TEXT,
    text TEXT, -- NULL once it has been handed over
    sent_ms INTEGER NOT NULL,
    streak INTEGER NOT NULL DEFAULT 0 -- how many ends of a turn in a row had been put off by then
);
