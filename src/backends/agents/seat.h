/* An agent CLI as it is on this machine, with what it takes to start it: an advisor's `state`. */
#ifndef BACKENDS_AGENTS_SEAT_H
#define BACKENDS_AGENTS_SEAT_H

#include "backends/agents/agent.h"
#include "catalog/advisor.h"
#include "catalog/catalog.h"
#include "os/process.h"

struct seat {
    struct advisor advisor;
    const struct agent *agent;
    struct catalog *catalog;
    struct arena *arena; /* the catalogue's, which owns all of this */
    const char *model;   /* the one to ask for, or NULL to leave that to the CLI */
    json_t *env;         /* see environment.h */
    json_t *keys;        /* the keys that it has been given, to keep out of what it says */
    const char *url;     /* where its vendor's key is for, if not the usual place; or NULL */
};

struct seat *seat_new(struct catalog *catalog, const struct agent *agent, const char *model);

/* Sets ACCESS_NONE, with the cause and the remedy. Returns false. */
bool seat_refuse(struct seat *seat, const char *format, ...) PRINTF(2);

/* Sets the access, and if both names are known what it is priced as. */
void seat_grant(struct seat *seat, enum access access, const char *vendor, const char *model);

/*
 * For one that is not signed in: gives it the key of `vendor`, a provider of the catalogue, or
 * refuses it. The key goes in `variable`, or if that is NULL in the one that it came from.
 */
bool seat_use_key(struct seat *seat, const char *vendor, const char *variable, const char *model);

void seat_give_key(struct seat *seat, const char *variable, const char *key);

/* Gives it a variable that its own settings name. False if that is not set. */
bool seat_pass(struct seat *seat, const char *variable);

/* The same for every word in the JSON that is written like a variable. */
void seat_pass_named(struct seat *seat, const json_t *settings);

/* A path under the folder in its `variable`, if that is set, or else under `usual` in the home. */
const char *seat_path(const struct seat *seat, const char *variable, const char *usual,
                      const char *name);

/* The same for the folder of its own files. */
const char *seat_own_path(const struct seat *seat, const char *name);

#define SEAT_PATIENCE_S 20

/* Runs it, outside any project, and waits for up to that long. Fails only if it cannot start. */
const struct process_result *seat_try(const struct seat *seat, const char *const *args,
                                      struct error *err);

/* The same, but NULL unless it ran to its end. */
const struct process_result *seat_run(const struct seat *seat, const char *const *args);

/* The trimmed lines that it prints when run so, or none if it fails. */
const char **seat_lines(const struct seat *seat, const char *const *args);

#endif
