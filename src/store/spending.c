#include "store/spending.h"

#include "store/sql.h"

json_t *spending_by_day(struct store *store, struct arena *arena, const struct period *period,
                        struct error *err)
{
    return sql_rows(store, arena,
                    "SELECT day, model_id, amount, NOT unknown AS known FROM model_days "
                    "WHERE day BETWEEN ? AND ? ORDER BY day, amount DESC, model_id",
                    VALUES(TEXT(period->first_day), TEXT(period->last_day)), err);
}

json_t *spending_by_model(struct store *store, struct arena *arena, const struct period *period,
                          struct error *err)
{
    return sql_rows(store, arena,
                    "SELECT model_id, sum(calls) AS calls, sum(tokens_in) AS tokens_in,"
                    " sum(tokens_out) AS tokens_out, sum(amount) AS amount,"
                    " NOT sum(unknown) AS known FROM model_days WHERE day BETWEEN ? AND ? "
                    "GROUP BY model_id ORDER BY sum(amount) DESC, model_id",
                    VALUES(TEXT(period->first_day), TEXT(period->last_day)), err);
}

json_t *spending_dearest(struct store *store, struct arena *arena, const struct period *period,
                         int64_t limit, struct error *err)
{
    return sql_rows(store, arena,
                    "SELECT run_id FROM run_costs WHERE amount > 0 AND day BETWEEN ? AND ? "
                    "ORDER BY amount DESC LIMIT ?",
                    VALUES(TEXT(period->first_day), TEXT(period->last_day), INT(limit)), err);
}

struct tally {
    struct pace *pace;
    int64_t *latencies;
    size_t count;
};

static void tally_call(sqlite3_stmt *row, void *data)
{
    struct tally *tally = data;
    tally->pace->calls++;
    if (!sqlite3_column_int(row, 0)) {
        tally->pace->failures++;
        return;
    }
    tally->pace->total_ms += tally->latencies[tally->count++] = sqlite3_column_int64(row, 1);
    tally->pace->tokens_out += sqlite3_column_int64(row, 2);
}

/* By nearest rank, so that it is a time that some call really took. */
static int64_t percentile(const struct tally *tally, size_t percent)
{
    return tally->count ? tally->latencies[(tally->count * percent - 1) / 100] : 0;
}

int spending_pace(struct store *store, struct arena *arena, const struct period *period,
                  const char *model_id, size_t most_calls, struct pace *pace, struct error *err)
{
    *pace = (struct pace){0};
    struct tally tally = {pace, arena_array(arena, most_calls, sizeof *tally.latencies), 0};
    int status = sql_each(
        store,
        "SELECT * FROM (SELECT status = 'OK', latency_ms,"
        " (SELECT sum(visible_tokens + reasoning_tokens) FROM charges"
        "  WHERE run_id = calls.run_id AND call_id = calls.id)"
        " FROM calls WHERE model_id = ? AND started_ms >= ? AND status IS NOT NULL"
        " ORDER BY started_ms DESC LIMIT ?) ORDER BY latency_ms",
        VALUES(TEXT(model_id), INT(period->start_ms), INT(most_calls)), tally_call, &tally, err);
    pace->median_ms = percentile(&tally, 50);
    pace->slow_ms = percentile(&tally, 95);
    return status;
}
