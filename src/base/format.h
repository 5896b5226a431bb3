/* Numbers as people read them. */
#ifndef BASE_FORMAT_H
#define BASE_FORMAT_H

#include "base/json.h"

/* "$0.0042", or "~$0.0042" for an amount that is not known for certain. */
const char *format_usd(struct arena *arena, double usd, bool known);

/* The `cost_usd` of an object, marked if its `cost_known` is false. */
const char *format_cost(struct arena *arena, const json_t *object);

/* "1.2 s", "3 min 05 s" */
const char *format_duration(struct arena *arena, int64_t ms);

/* "12,345" */
const char *format_number(struct arena *arena, int64_t number);

/* "1 run", "2 runs" */
const char *format_count(struct arena *arena, int64_t count, const char *noun);

/* "812 bytes", "1.5 MiB" */
const char *format_bytes(struct arena *arena, int64_t bytes);

/* The strings of an array, with commas between. */
const char *format_names(struct arena *arena, const json_t *names);

#endif
