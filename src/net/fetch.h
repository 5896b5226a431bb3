/* A whole JSON exchange that blocks the caller: for model lists, prices and embeddings. */
#ifndef NET_FETCH_H
#define NET_FETCH_H

#include <stdatomic.h>

#include "base/json.h"

/* What became of a request, for a caller that treats failures differently. */
struct fetch_outcome {
    bool was_sent;          /* its body began to leave, so the server may have acted on it */
    int status;             /* 0 unless a whole reply came */
    int64_t retry_after_ms; /* with a status: the wait that the server asks for, or -1 */
};

struct fetch {
    const char *url;
    const json_t *headers; /* which may hold a key; or NULL */
    const json_t *body;    /* POST this, or NULL to GET */
    int64_t timeout_ms;
    const atomic_int *stop;        /* it gives up soon after this is not 0; or NULL */
    struct fetch_outcome *outcome; /* filled in, unless NULL */
};

/* The reply of a 2xx, owned by the arena. Anything else is an ERROR_UPSTREAM that names the URL. */
json_t *fetch_json(struct arena *arena, const struct fetch *fetch, struct error *err);

#endif
