/* Token counts as providers report them, turned into a `struct usage`. */
#ifndef BACKENDS_API_USAGE_H
#define BACKENDS_API_USAGE_H

#include "backends/backend.h"

/* `input` includes what was read from and written to a cache, and `output` includes reasoning. */
struct counts {
    double input, cached, cache_write, output, reasoning;
};

/*
 * Sets the attempt's usage, and if the counts are `final` its billing. Counts that are negative,
 * absurd or missing are clamped and not taken as final, so the call is charged its worst case.
 */
void usage_record(struct attempt *attempt, struct counts counts, bool final);

/* The same for a `usage` object of OpenAI's two formats, with any cost that it states. */
void usage_record_openai(struct attempt *attempt, const json_t *usage, bool final);

#endif
