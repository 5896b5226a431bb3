CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    -- 'running' is true only while the task's lock is held. Otherwise its keeper has died.
    state TEXT NOT NULL DEFAULT 'running',
    cancel_requested INTEGER NOT NULL DEFAULT 0,
    pruned INTEGER NOT NULL DEFAULT 0,
    commands_run INTEGER NOT NULL DEFAULT 0,
    started_ms INTEGER NOT NULL,
    ended_ms INTEGER,
    timeout_ms INTEGER NOT NULL,
    charge_id INTEGER NOT NULL,
    agent TEXT NOT NULL,
    model TEXT,
    effort TEXT,
    sandbox TEXT,
    cwd TEXT NOT NULL,
    worktree TEXT,
    branch TEXT,
    base TEXT,
    note TEXT,
    error TEXT,
    diff TEXT,
    task TEXT NOT NULL,
    result TEXT
);
CREATE INDEX tasks_by_time ON tasks (started_ms);

CREATE TABLE task_updates (
    task_id TEXT NOT NULL,
    n INTEGER NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    at_ms INTEGER NOT NULL,
    PRIMARY KEY (task_id, n)
) WITHOUT ROWID;

CREATE TABLE task_files (task_id TEXT NOT NULL, path TEXT NOT NULL, PRIMARY KEY (task_id, path))
WITHOUT ROWID;
