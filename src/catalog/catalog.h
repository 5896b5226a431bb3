/*
 * The built-in catalogue with the user's settings over it. It is read afresh for every operation,
 * so a change reaches a running server at once. It lives in its arena, on one thread.
 */
#ifndef CATALOG_CATALOG_H
#define CATALOG_CATALOG_H

#include "base/json.h"
#include "base/money.h"
#include "catalog/provider.h"

struct catalog {
    struct arena *arena;
    const char *home;

    json_t *settings; /* everything merged: providers, models, tiers, defaults and the rest */
    json_t *built_in; /* data/catalog.json */
    json_t *listed;   /* what `models refresh` last saved, or NULL */
    json_t *user;     /* the user's own files, merged */

    json_t *home_env, *cwd_env; /* the two .env files */
    struct vault *vault;        /* the stored keys */
    json_t *workflow_sources;   /* see catalog/workflow.h */

    /* NULL unless Pi started consult: see catalog/pi.h. */
    const struct pi *pi;
    json_t *pi_aliases; /* each is Pi's provider/id */

    /* Set by whoever loads the catalogue. Without it, no agent CLI is found. */
    const struct advisor_finder *finder;

    /* The caller is on another machine, so only a CLI that keeps to its folder can be asked. */
    bool for_remote;

    /* No panellist beyond this is resolved, in any role. */
    enum privacy max_privacy;

    /* Looked up on first use, and kept for the operation. */
    struct found_provider *providers;
    struct found_advisor *advisors;
    json_t *discovered;
};

/* A broken file is an ERROR_INVALID_INPUT that names the file, the line and the cause. */
struct catalog *catalog_load(struct arena *arena, const char *home, struct error *err);

/* The same without the user's files, for looking at a set-up whose files are broken. */
struct catalog *catalog_built_in(struct arena *arena, const char *home);

/* An entry of `providers`, `models`, `tiers` or another section, or NULL. */
json_t *catalog_row(const struct catalog *catalog, const char *section, const char *name);

/* The names in a section, as a NULL-ended list. */
const char **catalog_names(const struct catalog *catalog, const char *section);

/* A variable of the environment, else of the home folder's .env. */
const char *catalog_variable(const struct catalog *catalog, const char *name);

/* The same, else of the working directory's .env. `from`, unless NULL, is set to which it was. */
const char *catalog_plain_key(const struct catalog *catalog, const char *name, const char **from);

/* The same, else the key stored under that name if it can be read. */
const char *catalog_key(const struct catalog *catalog, const char *name);

/* Lowers `max_privacy` to the named tier, if that is lower. NULL changes nothing. */
void catalog_limit_privacy(struct catalog *catalog, const char *tier);

struct caps {
    money run, day;
    bool at_ceiling; /* the user's own setting decided `run`, so no argument can raise it */
};

/* The caps for a run whose `max_run_usd` argument is `asked`, or NULL. */
int catalog_caps(const struct catalog *catalog, const json_t *asked, struct caps *caps,
                 struct error *err);

#endif
