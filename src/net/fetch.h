/* A whole JSON exchange that blocks the caller: for model lists and price lists. */
#ifndef NET_FETCH_H
#define NET_FETCH_H

#include "base/json.h"

struct fetch {
    const char *url;
    const char *bearer; /* or NULL */
    const json_t *body; /* POST this, or NULL to GET */
    int64_t timeout_ms;
};

/* The reply of a 2xx, owned by the arena. Anything else is an ERROR_UPSTREAM that names the URL. */
json_t *fetch_json(struct arena *arena, const struct fetch *fetch, struct error *err);

#endif
