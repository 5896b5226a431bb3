/* Access for pi and opencode, which reach many vendors and name a model as PROVIDER/MODEL. */
#ifndef BACKENDS_AGENTS_VENDORS_H
#define BACKENDS_AGENTS_VENDORS_H

#include "backends/agents/seat.h"

/* Each object is keyed by provider, and may be NULL. */
struct vendors {
    json_t *stored;         /* its saved credentials, each with a `type` */
    json_t *configured;     /* the providers that its settings define or alter */
    const char *google_key; /* the variable in which it wants Google's key */
};

/*
 * Finds the access for the seat's model. Returns the provider if it was given consult's key for a
 * server that is not the vendor's own, and so has to be told of the seat's `url`; otherwise NULL.
 */
const char *vendors_find_access(struct seat *seat, const struct vendors *vendors);

#endif
