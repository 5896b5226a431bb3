/*
 * Pi, when it has started consult: pi-consult's configuration, and the models that Pi will call on
 * consult's behalf. Such a model's id is pi:PROVIDER/MODEL.
 */
#ifndef CATALOG_PI_H
#define CATALOG_PI_H

#include "catalog/catalog.h"
#include "catalog/panellist.h"

#define PI_PREFIX "pi:"

enum {
    PI_ALIAS_LIMIT = 100
};

struct pi {
    /* What the extension said of itself: `pi` in the first line of docs/pi.md's protocol. */
    const json_t *facts;
    struct host_link *link; /* see backends/host.h */
};

/* Adds pi-consult's aliases and workflows. A fault names the file and the line. */
int pi_configure(struct catalog *catalog, const struct pi *pi, struct error *err);

/* Whether a workflow is pi-consult's, so that its consultants are among `catalog->pi_aliases`. */
bool pi_owns_workflow(const struct catalog *catalog, const char *name);

/* The provider called pi:NAME. Without Pi it exists still, and lacks its link. */
const struct provider *pi_provider(struct catalog *catalog, const char *name);

/* A model that Pi is signed in to, by Pi's own provider/id, under the name that the user wrote. */
struct panellist *pi_panellist(struct catalog *catalog, const char *name, const char *id,
                               struct error *err);

#endif
