/* A server's entry in a host's file. The arena owns all that these return. */
#ifndef SETUP_ENTRY_H
#define SETUP_ENTRY_H

#include "setup/host.h"

#define ENTRY_NAME "consult"

enum entry_start {
    ENTRY_AS_BEFORE, /* the program, unless the entry already starts the latest release */
    ENTRY_PROGRAM,
    ENTRY_LATEST, /* see setup/latest.h */
};

/* What an entry of ours must start. */
struct server {
    const char *program; /* absolute */
    const char *home;    /* NULL for the default home folder */
    const char *source;  /* the passing file that `program` must be copied from, or NULL */
    const char *release; /* the "NAME@latest" of its npm package, or NULL */
    enum entry_start start;
};

struct server entry_server(struct arena *arena, const char *home);

/* The command and its arguments, in any host's shape, as a NULL-ended list. */
const char **entry_words(struct arena *arena, const json_t *entry);

/* What it starts: a program, or the release that npx is to fetch. NULL if it has no command. */
const char *entry_target(struct arena *arena, const json_t *entry);

/* Its variables, or NULL. */
json_t *entry_env(const struct host *host, const json_t *entry);

bool entry_is_off(const json_t *entry);

/* Whether it runs consult: this copy, one by that name, or the target `known` (or NULL). */
bool entry_is_ours(struct arena *arena, const struct server *server, const char *known,
                   const json_t *entry);

/* `program`, unless `old` (or NULL) is a link to it, which is better since it outlasts upgrades. */
const char *entry_choose_program(struct arena *arena, const char *old, const char *program);

/* Our entry for the host. `ours`, unless NULL, is the one there now: the user's changes stay. */
json_t *entry_build(struct arena *arena, const struct host *host, const struct server *server,
                    const json_t *ours);

/* An `mcpServers` object to paste into any host's settings. */
json_t *entry_snippet(struct arena *arena, const struct server *server);

/*
 * Adds to `entry` the environment that `other` has. Gives the names of the variables that both
 * set differently, for which `entry` keeps its own value.
 */
json_t *entry_inherit(struct arena *arena, const struct host *host, json_t *entry,
                      const json_t *other);

/* A copy that is fit to show: without the values of variables, or anything else like a key. */
json_t *entry_mask(struct arena *arena, const struct host *host, const json_t *entry);

#endif
