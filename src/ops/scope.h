/*
 * Keeps what a fork of a live session has said within the `sessions` scope, as that is at each
 * call. It applies to the runs that have a `source` (peers/fork.c), and lets all others be.
 */
#ifndef OPS_SCOPE_H
#define OPS_SCOPE_H

#include "ops/call.h"

/* Whether the caller may be shown a run. The user may see them all. */
int scope_check_reading(struct op_call *call, const char *run_id, struct error *err);

/* Whether the caller may resume it. This binds the user too, since it asks the fork. */
int scope_check_asking(struct op_call *call, const json_t *inputs, struct error *err);

/*
 * For a run that is about to be resolved: checks any earlier one that its arguments build on, and
 * gives `inputs` the `source` of that. A live session is refused as a conversation to go on with.
 */
int scope_inherit(struct op_call *call, json_t *inputs, struct error *err);

#endif
