/* What was spent: a charge for each attempt. Nothing is ever deleted from it. */
#ifndef STORE_LEDGER_H
#define STORE_LEDGER_H

#include "base/json.h"
#include "base/money.h"
#include "store/store.h"

struct charge {
    int64_t id;
    const char *run_id;
    int64_t call_id;
    const char *model_id, *day;
    int64_t started_ms;
    money amount; /* the reservation, until it is settled */
    bool known;
    int64_t fresh, cached, cache_write, visible, reasoning;
    int64_t searches;
};

/* With the reservations of calls in flight, in every process. */
int ledger_day_total(struct store *store, const char *day, money *total, struct error *err);

/* The part of that which running runs have reserved and not yet settled. */
int ledger_day_in_flight(struct store *store, const char *day, money *total, struct error *err);

/* Makes the line that a charge belongs to, if that is no run's and there is none yet. */
int ledger_open_line(struct store *store, const struct charge *charge, const char *tool,
                     const char *title, struct error *err);

/* Writes a reservation and sets its `id`. Check the caps in the same transaction. */
int ledger_reserve(struct store *store, struct charge *charge, struct error *err);

int ledger_settle(struct store *store, const struct charge *charge, struct error *err);

/* A day's charges by run, oldest first: [{run_id, tool, title, amount, known}]. */
json_t *ledger_by_run(struct store *store, struct arena *arena, const char *day, struct error *err);

/* And by model, dearest first: [{model_id, calls, tokens_in, tokens_out, amount}]. */
json_t *ledger_by_model(struct store *store, struct arena *arena, const char *day,
                        struct error *err);

#endif
