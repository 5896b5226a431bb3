/* A wire format: how one family of APIs is asked, and how its answers are read. */
#ifndef BACKENDS_API_WIRE_H
#define BACKENDS_API_WIRE_H

#include "backends/api/reply.h"
#include "backends/api/request.h"

struct wire {
    const char *name;

    /* As request_headers(). NULL for a wire that needs only a bearer token. */
    json_t *(*headers)(struct arena *arena, const struct provider *provider);

    /* Fills in the request's path and body. */
    void (*write)(struct request *request);

    /*
     * Takes one event of a stream, or a whole plain reply. Returns whether it was of this format.
     * An error inside it is not the wire's concern: see failure.h.
     */
    bool (*read)(struct reply *reply, const json_t *message);

    const char *model_paths[2]; /* where a plain reply, and a stream, name the model */
    bool ends_with_done;        /* `data: [DONE]` is its terminal event */
};

extern const struct wire anthropic_wire, chat_wire, gemini_wire, responses_wire;

#endif
