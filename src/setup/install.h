/*
 * Registering with hosts, and undoing it. A fault in one host's file is reported in its row while
 * the others go on. The result has `dry_run`, `complete` (no file was left alone), `restart` (the
 * titles of the hosts that changed), `warnings`, and `hosts`: [{host, title, file, action, problem,
 * notes, diff}]. `action` is added, updated, replaced, removed, restored, unchanged or left_alone.
 * `hooks` and `extensions` have the same rows, for hook files and for Pi's settings.
 */
#ifndef SETUP_INSTALL_H
#define SETUP_INSTALL_H

#include "catalog/catalog.h"
#include "setup/entry.h"

struct install_options {
    const char *const *hosts; /* NULL-ended; empty for every host that is here */
    bool replace;             /* swap the entries of the tools that consult replaces */
    bool dry_run;
    enum entry_start start;
    const json_t *switches; /* the wishes for switches_set(), or NULL */
};

/* Where there is no host, the result has a `snippet` to paste. */
int install_run(struct catalog *catalog, const struct install_options *options, json_t *result,
                struct error *err);

/* Only brings the hook files into line with the settings. */
int install_hooks(const struct catalog *catalog, json_t *result, struct error *err);

/* It takes no catalogue, so that broken settings cannot stand in its way. */
int uninstall_run(struct arena *arena, const char *home, const struct install_options *options,
                  json_t *result, struct error *err);

/* Whether a host that strips the environment would leave the provider without its key. */
bool install_is_shell_key(const struct catalog *catalog, const struct provider *provider);

#endif
