/* For sessions.c and a file for each CLI: reading the CLIs' own records of what is live. */
#ifndef PEERS_REGISTRY_H
#define PEERS_REGISTRY_H

#include "os/census.h"
#include "peers/sessions.h"

/* A conversation that a running process has open. Its title is not yet scrubbed. */
struct sighting {
    struct live_session session;
    bool is_listed;      /* if not, it can still be the caller */
    const char *root_id; /* for a sub-agent, the session that it works for */
    const struct registry *registry;
    struct sighting *next;
};

struct lookout {
    struct arena *arena;
    const struct registry *registry; /* the one that is being read */
    const char *home;                /* that CLI's folder, resolved */
    const pid_t *ancestors;          /* of this process, the nearest first, ended by 0 */
    struct sighting *found;
};

struct registry {
    const char *agent;
    const char *id_variable; /* names the session to its children; NULL if that goes stale */
    void (*read)(struct lookout *lookout);
};

extern const struct registry registry_claude, registry_codex, registry_grok;

/* Adds one that is listed. NULL if the id is no UUID, since ids go into paths and arguments. */
struct sighting *registry_add(struct lookout *lookout, const char *id, pid_t holder);

/* Whether it was running by then, and so has not merely taken over the id of one that ended. */
bool registry_was_running(const struct census_entry *process, int64_t wall_ms);

#endif
