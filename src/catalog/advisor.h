/*
 * An agent CLI on this machine, as the catalogue needs to know it. How to find that out differs for
 * each CLI, and belongs to its back end, which the catalogue is handed as a `struct
 * advisor_finder`.
 */
#ifndef CATALOG_ADVISOR_H
#define CATALOG_ADVISOR_H

#include <stdbool.h>

struct catalog;
struct provider;

/* A panellist's name is cli/AGENT or cli/AGENT/MODEL. */
#define ADVISOR_PREFIX "cli/"

enum access {
    ACCESS_NONE,      /* it cannot be asked: see `problem` */
    ACCESS_SIGNED_IN, /* on a subscription: it is given no key, and counts as free */
    ACCESS_KEY,       /* not signed in: it is given its own vendor's key, and is priced */
    ACCESS_OWN_SETUP, /* its own settings name a provider or a key: it is priced */
};

struct advisor {
    const char *name;    /* "codex" */
    const char *program; /* its absolute path, or NULL if it is not installed */
    const char *version; /* or NULL */
    enum access access;
    const char *problem; /* with ACCESS_NONE: the cause and the remedy */

    /* For pricing one that is not signed in: the provider/model that it will use, or NULL. */
    const char *priced_as;

    void *state; /* the back end's own, such as the environment to start it with */
};

struct advisor_finder {
    /*
     * Looks at a CLI as it would be used with `model` (NULL for its default). It may block briefly,
     * to run the CLI. Never NULL for a name in the catalogue's `agents`; the catalogue's arena owns
     * the result.
     */
    const struct advisor *(*look)(struct catalog *catalog, const char *name, const char *model);
};

/* The finder's answer, asked for once in the life of the catalogue. NULL for an unknown name. */
const struct advisor *advisor_find(struct catalog *catalog, const char *name, const char *model);

/* The same, as a provider called cli/NAME. */
const struct provider *advisor_provider(struct catalog *catalog, const char *name,
                                        const char *model);

/* A sentence on how it is paid for, or on why it cannot be asked. */
const char *advisor_describe_access(const struct advisor *advisor);

/* cli/NAME for an agent's bare name, and any other name as it is. */
const char *advisor_id(struct catalog *catalog, const char *name);

/* The name of a signed-in CLI that this provider makes, or NULL. */
const char *advisor_signed_in_for(struct catalog *catalog, const char *vendor);

#endif
