/* Listing and searching the history of runs. */
#ifndef OPS_LISTING_H
#define OPS_LISTING_H

#include "ops/call.h"

/* The result has `runs`, newest first, and `next_before` if there are older ones. */
int listing_runs(struct op_call *call, json_t *result, struct error *err);

#endif
