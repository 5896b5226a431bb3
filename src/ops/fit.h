/* Keeping results small enough for an agent's context. Sizes are of compact JSON. */
#ifndef OPS_FIT_H
#define OPS_FIT_H

#include "base/json.h"

/*
 * A new reference to the result, or to a copy cut to `limit` bytes whose `truncated` field says how
 * to get the rest. Detail goes first, and the verdict last.
 */
json_t *fit_result(json_t *result, size_t limit);

/*
 * Sets `text` in the result to as much of `text` from `offset` as keeps the result within `limit`
 * (0 for no limit), and `next_offset` if there is more.
 */
int fit_page(json_t *result, const char *text, int64_t offset, size_t limit, struct error *err);

#endif
