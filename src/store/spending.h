/* The ledger summed over a period. Days are local dates, and both ends count. */
#ifndef STORE_SPENDING_H
#define STORE_SPENDING_H

#include "base/json.h"
#include "store/store.h"

struct period {
    const char *first_day, *last_day;
    int64_t start_ms; /* when the first day began */
};

/* Oldest first, and dearest first within a day: [{day, model_id, amount, known}]. */
json_t *spending_by_day(struct store *store, struct arena *arena, const struct period *period,
                        struct error *err);

/* Dearest first: [{model_id, calls, tokens_in, tokens_out, amount, known}]. */
json_t *spending_by_model(struct store *store, struct arena *arena, const struct period *period,
                          struct error *err);

/* Of the runs that were last charged in the period, those that cost most in all: [{run_id}]. */
json_t *spending_dearest(struct store *store, struct arena *arena, const struct period *period,
                         int64_t limit, struct error *err);

/* How a model's latest finished calls went. The times and tokens are of those that succeeded. */
struct pace {
    int64_t calls, failures;
    int64_t median_ms, slow_ms; /* slow is the 95th percentile */
    int64_t total_ms, tokens_out;
};

int spending_pace(struct store *store, struct arena *arena, const struct period *period,
                  const char *model_id, size_t most_calls, struct pace *pace, struct error *err);

#endif
