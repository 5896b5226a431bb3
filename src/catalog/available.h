/* Who can be asked right now. */
#ifndef CATALOG_AVAILABLE_H
#define CATALOG_AVAILABLE_H

#include "catalog/catalog.h"
#include "catalog/panellist.h"

struct candidates {
    struct panellist **list;
    size_t count;
};

/* Every model that can be called, once each, strongest first. Local servers are asked for theirs.
 */
struct candidates available_all(struct catalog *catalog);

/* The agent CLIs that are signed in, or have a provider in their own settings. */
struct candidates available_advisors(struct catalog *catalog);

/* Up to `seats` of them: the strongest, of different families where possible. */
struct candidates available_best(struct catalog *catalog, size_t seats);

/* The ways to get a first panellist, as sentences. */
const char *available_remedy(const struct catalog *catalog);

#endif
