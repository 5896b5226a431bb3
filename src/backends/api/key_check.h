/* Trying a provider's key with a request that costs nothing. */
#ifndef BACKENDS_API_KEY_CHECK_H
#define BACKENDS_API_KEY_CHECK_H

#include <stdatomic.h>

#include "catalog/provider.h"

enum key_verdict {
    KEY_ACCEPTED,
    KEY_FAILED,  /* rejected, or the provider could not be reached: `err` says which */
    KEY_UNTRIED, /* there is no such request, or this server or this key does not allow it */
};

/* Fetches the `key_check` path of the provider's row. It gives up when `stop` is not 0. */
enum key_verdict key_check(struct arena *arena, const struct provider *provider,
                           const atomic_int *stop, struct error *err);

#endif
