/*
 * What a provider said when it failed, whichever of the many shapes it came in. Few errors have a
 * code that tells them apart, so most of what is known here is their wording.
 */
#ifndef BACKENDS_API_COMPLAINT_H
#define BACKENDS_API_COMPLAINT_H

#include "base/json.h"

struct complaint {
    int status;             /* HTTP's, or under a 200 the one that the error implies, or 0 */
    const char *words;      /* for people; may be empty */
    const char *codes;      /* every type, code and reason, joined by spaces */
    const char *param;      /* the parameter at fault, or "" */
    const char *all;        /* the codes, the parameter and the start of the words */
    int64_t retry_delay_ms; /* or -1 */
    bool structured;        /* it came in an API's error object */
};

/* The error that a message of any wire holds, or NULL. */
const json_t *complaint_find(const json_t *message);

/* `message` is the JSON that came, or else a string of the body. `status` is 0 under a 200. */
struct complaint complaint_read(struct arena *arena, const json_t *message, int status);

/* Whether an extended regular expression is found in `all`, ignoring case. */
bool complaint_says(const struct complaint *complaint, const char *pattern);

/* The number in the first group of the first of a NULL-ended list of patterns to match, or 0. */
int64_t complaint_number(const struct complaint *complaint, const char *const *patterns);

#endif
