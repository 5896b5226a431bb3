/* The short names that tell a panel's members apart in results, URIs and file names. */
#ifndef CATALOG_SLUG_H
#define CATALOG_SLUG_H

#include "catalog/panel.h"

/* The last segment of a name, with what a slug may not hold turned into dashes. */
const char *slug_of(struct arena *arena, const char *name);

/* Checks the slugs that were given, derives the others, and numbers those that repeat. */
int slugs_assign(struct arena *arena, struct panel *panel, struct error *err);

/* Renames the members panellist-1, panellist-2 and so on, in a random order. */
void slugs_blind(struct arena *arena, struct panel *panel);

#endif
