/* Seating a panel. */
#ifndef CATALOG_PANEL_H
#define CATALOG_PANEL_H

#include "catalog/catalog.h"
#include "catalog/panellist.h"

#define PANEL_LIMIT 64

struct panel {
    struct panellist *members[PANEL_LIMIT];
    size_t count;
    json_t *left_out; /* [{name, reason}] for a tier's members that have no route */
};

/*
 * Seats the panel that a tool's arguments ask for, from `models` or else `tier`, with `stance`,
 * `roles` and `blinded`. A model that was named and cannot be reached fails it. The result has at
 * least one member, and lives in the catalogue's arena.
 */
struct panel *panel_seat(struct catalog *catalog, const json_t *args, struct error *err);

/*
 * Seats `names`, in which an agent's bare name means its CLI. NULL means every signed-in CLI, else
 * the tier auto. One that cannot be reached goes in `left_out`, and it fails only if all do.
 */
struct panel *panel_seat_agents(struct catalog *catalog, const json_t *names, struct error *err);

/* A new array of panellist_to_json(). */
json_t *panel_to_json(const struct panel *panel);
struct panel *panel_from_json(struct arena *arena, const json_t *members);

/* "auto" and the other tiers' names, as a NULL-ended list. */
const char **panel_tier_names(const struct catalog *catalog);

#endif
