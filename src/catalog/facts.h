/* What is known of a model, from every source, as a panellist. */
#ifndef CATALOG_FACTS_H
#define CATALOG_FACTS_H

#include "catalog/catalog.h"
#include "catalog/panellist.h"

/* The first alias in `models` that has `id` (provider/model) as one of its routes, or NULL. */
const char *facts_alias_of(const json_t *models, const char *id);

/* `alias` is the one that led here, or NULL. The caller sets `name` and `slug`. */
struct panellist *facts_describe(struct catalog *catalog, const struct provider *provider,
                                 const char *model, const char *alias);

#endif
