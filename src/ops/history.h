/* Looking at stored runs and what they cost. */
#ifndef OPS_HISTORY_H
#define OPS_HISTORY_H

#include "methods/answers.h"
#include "ops/call.h"

int history_get_run(struct op_call *call, json_t *result, struct error *err);
int history_ledger(struct op_call *call, json_t *result, struct error *err);

/* The member of a stored run that has this slug and a usable answer. */
const struct seat *history_answer(struct arena *arena, struct store *store,
                                  const struct run_record *record, const char *slug,
                                  struct error *err);

/*
 * Turns the `amount` and `known` of the ledger's rows into `cost_usd` and `cost_known`, and gives
 * `whole` their `total_usd` and `total_known`.
 */
void history_price_rows(json_t *rows, json_t *whole);

#endif
