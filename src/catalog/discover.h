/* Asking a running server which models it has. */
#ifndef CATALOG_DISCOVER_H
#define CATALOG_DISCOVER_H

#include "catalog/catalog.h"

/*
 * An object from each model that can chat to a catalogue row for it, or NULL if the server did not
 * answer. A server is asked once in the life of the catalogue.
 */
const json_t *discover_models(struct catalog *catalog, const struct provider *provider);

/* One of those rows, or NULL. */
const json_t *discover_model(struct catalog *catalog, const struct provider *provider,
                             const char *model);

bool discover_is_ollama(const struct provider *provider);

/* Whether Ollama passes calls for this model on to its makers' service. */
bool discover_is_cloud(struct catalog *catalog, const struct provider *provider, const char *model);

#endif
