/*
 * Who does the work around a panel. A role that the user has not set is filled from providers that
 * are already on the panel, so that no text goes anywhere new.
 */
#ifndef CATALOG_ROLES_H
#define CATALOG_ROLES_H

#include "catalog/panel.h"

/*
 * The synthesiser and then its fallbacks: `named`, else the setting, followed by the fallbacks that
 * are set. With neither, `*chosen` is false and they are the panel's models, strongest first.
 */
struct panel *roles_synthesisers(struct catalog *catalog, const struct panel *panel,
                                 const char *named, bool *chosen, struct error *err);

/* For each member, who extracts its capsule: the setting, else its provider's cheapest model. */
struct panel *roles_extractors(struct catalog *catalog, const struct panel *panel,
                               struct error *err);

#endif
