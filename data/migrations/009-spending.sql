-- Running sums of the ledger, so that a chart of three months reads no charge. `unknown` counts
-- the charges whose amount is a worst case.
CREATE TABLE model_days (
    day TEXT NOT NULL,
    model_id TEXT NOT NULL,
    calls INTEGER NOT NULL,
    tokens_in INTEGER NOT NULL,
    tokens_out INTEGER NOT NULL,
    amount INTEGER NOT NULL,
    unknown INTEGER NOT NULL,
    PRIMARY KEY (day, model_id)
) WITHOUT ROWID;

INSERT INTO model_days
SELECT day, model_id, count(DISTINCT call_id),
    sum(fresh_tokens + cached_tokens + cache_write_tokens),
    sum(visible_tokens + reasoning_tokens), sum(amount), sum(NOT known)
FROM charges GROUP BY day, model_id;

-- Each run with its children, and the day of its latest charge.
CREATE TABLE run_costs (run_id TEXT PRIMARY KEY, day TEXT NOT NULL, amount INTEGER NOT NULL)
WITHOUT ROWID;

-- The ledger's lines for embedding have '' for a parent, and are no runs.
INSERT INTO run_costs
SELECT coalesce(parent_id, runs.id), max(day), sum(amount)
FROM charges JOIN runs ON runs.id = run_id WHERE parent_id IS NOT '' GROUP BY 1;

CREATE TRIGGER charge_summed AFTER INSERT ON charges BEGIN
    INSERT INTO model_days VALUES (
        NEW.day, NEW.model_id,
        NOT EXISTS (
            SELECT 1 FROM charges WHERE run_id = NEW.run_id AND call_id = NEW.call_id
                AND day = NEW.day AND model_id = NEW.model_id AND id <> NEW.id),
        NEW.fresh_tokens + NEW.cached_tokens + NEW.cache_write_tokens,
        NEW.visible_tokens + NEW.reasoning_tokens, NEW.amount, NOT NEW.known)
    ON CONFLICT (day, model_id) DO UPDATE SET
        calls = calls + excluded.calls,
        tokens_in = tokens_in + excluded.tokens_in,
        tokens_out = tokens_out + excluded.tokens_out,
        amount = amount + excluded.amount,
        unknown = unknown + excluded.unknown;

    INSERT INTO run_costs
    SELECT coalesce(parent_id, id), NEW.day, NEW.amount
    FROM runs WHERE id = NEW.run_id AND parent_id IS NOT ''
    ON CONFLICT (run_id) DO UPDATE SET day = max(day, NEW.day), amount = amount + NEW.amount;
END;

CREATE TRIGGER charge_summed_again AFTER UPDATE ON charges BEGIN
    UPDATE model_days SET
        tokens_in = tokens_in + NEW.fresh_tokens + NEW.cached_tokens + NEW.cache_write_tokens
            - OLD.fresh_tokens - OLD.cached_tokens - OLD.cache_write_tokens,
        tokens_out = tokens_out + NEW.visible_tokens + NEW.reasoning_tokens
            - OLD.visible_tokens - OLD.reasoning_tokens,
        amount = amount + NEW.amount - OLD.amount,
        unknown = unknown + OLD.known - NEW.known
    WHERE day = NEW.day AND model_id = NEW.model_id;

    UPDATE run_costs SET amount = amount + NEW.amount - OLD.amount
    WHERE run_id = (SELECT coalesce(parent_id, id) FROM runs WHERE id = NEW.run_id);
END;

CREATE INDEX calls_by_model ON calls (model_id, started_ms) WHERE status IS NOT NULL;
