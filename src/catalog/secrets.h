/* The API keys that consult knows, so that it can keep them out of all text. */
#ifndef CATALOG_SECRETS_H
#define CATALOG_SECRETS_H

#include "catalog/catalog.h"

struct secrets {
    const char **keys; /* NULL-ended, longest first */
};

/* Every provider's keys from every source, whether or not in use, and the trace collector's. */
struct secrets secrets_collect(struct catalog *catalog);

/* `text` itself if it holds no key, else a copy with each one replaced. NULL gives NULL. */
const char *secrets_scrub(const struct secrets *secrets, struct arena *arena, const char *text);

/* The same for text that is still streaming, whose last bytes may be the start of a key. */
const char *secrets_scrub_unfinished(const struct secrets *secrets, struct arena *arena,
                                     const char *text);

/* Scrubs every string value in place, but for a provider's name, which a stand-in may equal. */
void secrets_scrub_json(const struct secrets *secrets, struct arena *arena, json_t *value);

#endif
