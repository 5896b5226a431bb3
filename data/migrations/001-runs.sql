-- Times are milliseconds since 1970. Amounts are billionths of a US dollar.

CREATE TABLE runs (
    id TEXT NOT NULL UNIQUE,
    tool TEXT NOT NULL,
    title TEXT NOT NULL,
    -- 'running' is true only while the run's lock is held. Otherwise it means interrupted.
    state TEXT NOT NULL,
    created_ms INTEGER NOT NULL,
    wall_ms INTEGER NOT NULL DEFAULT 0,
    cap INTEGER NOT NULL,
    dry_run INTEGER NOT NULL,
    partial INTEGER NOT NULL DEFAULT 0,
    cancel_requested INTEGER NOT NULL DEFAULT 0,
    pruned INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX runs_by_time ON runs (created_ms);

-- JSON, kept apart so that updating or listing runs never touches a large row.
CREATE TABLE inputs (run_id TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE outcomes (run_id TEXT PRIMARY KEY, json TEXT NOT NULL);

-- One question put to one model, over all its attempts. A NULL status means not finished.
CREATE TABLE calls (
    id INTEGER PRIMARY KEY,
    run_id TEXT NOT NULL,
    step INTEGER NOT NULL,
    role TEXT NOT NULL,
    slug TEXT NOT NULL,
    prompt_hash INTEGER NOT NULL,
    model_id TEXT NOT NULL,
    started_ms INTEGER NOT NULL,
    latency_ms INTEGER NOT NULL DEFAULT 0,
    status TEXT,
    error TEXT,
    trimmed TEXT,
    text TEXT,
    UNIQUE (run_id, step, role, slug, prompt_hash)
);

-- What an unfinished call has streamed so far: for watching, and never an answer.
CREATE TABLE drafts (call_id INTEGER PRIMARY KEY, text TEXT NOT NULL);

-- The ledger: a row for each attempt, written before it is sent. `amount` starts as the
-- reservation, so an attempt that is never settled stays charged at its worst case.
CREATE TABLE charges (
    id INTEGER PRIMARY KEY,
    run_id TEXT NOT NULL,
    call_id INTEGER NOT NULL,
    model_id TEXT NOT NULL,
    day TEXT NOT NULL,
    started_ms INTEGER NOT NULL,
    reserved INTEGER NOT NULL,
    amount INTEGER NOT NULL,
    settled INTEGER NOT NULL DEFAULT 0,
    known INTEGER NOT NULL,
    fresh_tokens INTEGER NOT NULL DEFAULT 0,
    cached_tokens INTEGER NOT NULL DEFAULT 0,
    cache_write_tokens INTEGER NOT NULL DEFAULT 0,
    visible_tokens INTEGER NOT NULL DEFAULT 0,
    reasoning_tokens INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX charges_by_call ON charges (run_id, call_id);
CREATE INDEX charges_by_day ON charges (day);

-- The sum of each day's charges, so that checking the daily cap reads one row.
CREATE TABLE days (day TEXT PRIMARY KEY, amount INTEGER NOT NULL) WITHOUT ROWID;

CREATE TRIGGER charge_added AFTER INSERT ON charges BEGIN
    INSERT INTO days VALUES (NEW.day, NEW.amount)
    ON CONFLICT (day) DO UPDATE SET amount = amount + NEW.amount;
END;

CREATE TRIGGER charge_settled AFTER UPDATE OF amount ON charges BEGIN
    UPDATE days SET amount = amount + NEW.amount - OLD.amount WHERE day = NEW.day;
END;
