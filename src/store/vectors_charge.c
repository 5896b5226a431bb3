#include "store/vectors_charge.h"

#include "os/clock.h"
#include "store/sql.h"

static int open_line(struct store *store, struct charge *charge, struct error *err)
{
    if (ledger_open_line(store, charge, "embedding", "Documents and queries", err) < 0)
        return -1;
    /* Counted downwards, so as never to meet the id of a run's call. */
    return sql_number(store, "SELECT coalesce(min(call_id), 0) - 1 FROM charges WHERE run_id = ?",
                      VALUES(TEXT(charge->run_id)), &charge->call_id, err);
}

static int reserve(struct store *store, struct arena *arena, money day_cap, struct charge *charge,
                   struct error *err)
{
    money spent;
    if (ledger_day_total(store, charge->day, &spent, err) < 0)
        return -1;
    if (spent + charge->amount > day_cap)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "Embedding with %s could cost %s, and %s of today's %s is spent. Raise "
                         "defaults.max_day_usd, or go on tomorrow.",
                         charge->model_id, money_format(arena, charge->amount),
                         money_format(arena, spent), money_format(arena, day_cap));
    return open_line(store, charge, err) < 0 ? -1 : ledger_reserve(store, charge, err);
}

int vectors_reserve(struct store *store, struct arena *arena, money day_cap, struct charge *charge,
                    struct error *err)
{
    charge->started_ms = clock_wall_ms();
    charge->day = clock_day(arena, charge->started_ms);
    charge->run_id = arena_printf(arena, "embedding-%s", charge->day);
    if (store_begin(store, err) < 0)
        return -1;
    return store_end(store, reserve(store, arena, day_cap, charge, err), err);
}
