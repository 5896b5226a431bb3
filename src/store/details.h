/* What a run's page needs besides its calls. Each gives an array that the arena owns. */
#ifndef STORE_DETAILS_H
#define STORE_DETAILS_H

#include "store/runs.h"

/* What its unfinished calls have streamed: [{call_id, text}]. */
json_t *details_drafts(struct store *store, struct arena *arena, const char *run_id,
                       struct error *err);

/*
 * Its own and its steps' charges by "model", "member" or "role", dearest first: [{name, calls,
 * tokens_in, tokens_out, amount, known}]. While it runs, its reservations are left out.
 */
json_t *details_charges(struct store *store, struct arena *arena, const struct run_record *run,
                        const char *by, struct error *err);

/* Every turn of its conversation, if it has one: [{run_id, pruned, prompt, model_id, answer}]. */
json_t *details_turns(struct store *store, struct arena *arena, const char *run_id,
                      struct error *err);

#endif
