#include "store/ledger.h"

#include "store/sql.h"

int ledger_day_total(struct store *store, const char *day, money *total, struct error *err)
{
    return sql_number(store, "SELECT amount FROM days WHERE day = ?", VALUES(TEXT(day)), total,
                      err);
}

int ledger_day_in_flight(struct store *store, const char *day, money *total, struct error *err)
{
    return sql_number(store,
                      "SELECT sum(amount) FROM charges JOIN runs ON runs.id = run_id "
                      "WHERE day = ? AND NOT settled AND state = 'running'",
                      VALUES(TEXT(day)), total, err);
}

/* Having a parent keeps it out of the list of runs, and being pruned keeps it from `gc`. */
int ledger_open_line(struct store *store, const struct charge *charge, const char *tool,
                     const char *title, struct error *err)
{
    return sql_run(store,
                   "INSERT INTO runs (id, tool, title, state, created_ms, cap, dry_run, pruned,"
                   " parent_id) VALUES (?, ?, ?, 'done', ?, 0, 0, 1, '') ON CONFLICT DO NOTHING",
                   VALUES(TEXT(charge->run_id), TEXT(tool), TEXT(title), INT(charge->started_ms)),
                   err);
}

int ledger_reserve(struct store *store, struct charge *charge, struct error *err)
{
    return sql_number(store,
                      "INSERT INTO charges (run_id, call_id, model_id, day, started_ms, reserved,"
                      " amount, known) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6, ?7) RETURNING id",
                      VALUES(TEXT(charge->run_id), INT(charge->call_id), TEXT(charge->model_id),
                             TEXT(charge->day), INT(charge->started_ms), INT(charge->amount),
                             INT(charge->known)),
                      &charge->id, err);
}

int ledger_settle(struct store *store, const struct charge *charge, struct error *err)
{
    return sql_run(store,
                   "UPDATE charges SET settled = 1, amount = ?, known = ?, fresh_tokens = ?,"
                   " cached_tokens = ?, cache_write_tokens = ?, visible_tokens = ?,"
                   " reasoning_tokens = ?, searches = ? WHERE id = ?",
                   VALUES(INT(charge->amount), INT(charge->known), INT(charge->fresh),
                          INT(charge->cached), INT(charge->cache_write), INT(charge->visible),
                          INT(charge->reasoning), INT(charge->searches), INT(charge->id)),
                   err);
}

json_t *ledger_by_run(struct store *store, struct arena *arena, const char *day, struct error *err)
{
    return sql_rows(store, arena,
                    "SELECT run_id, tool, title, sum(amount) AS amount, min(known) AS known "
                    "FROM charges JOIN runs ON runs.id = run_id WHERE day = ? "
                    "GROUP BY run_id ORDER BY min(charges.id)",
                    VALUES(TEXT(day)), err);
}

json_t *ledger_by_model(struct store *store, struct arena *arena, const char *day,
                        struct error *err)
{
    return sql_rows(
        store, arena,
        "SELECT model_id, count(DISTINCT call_id) AS calls,"
        " sum(fresh_tokens + cached_tokens + cache_write_tokens) AS tokens_in,"
        " sum(visible_tokens + reasoning_tokens) AS tokens_out, sum(amount) AS amount "
        "FROM charges WHERE day = ? GROUP BY model_id ORDER BY sum(amount) DESC, model_id",
        VALUES(TEXT(day)), err);
}
