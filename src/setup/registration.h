/* How consult stands with each host: for `doctor`. Nothing here writes. */
#ifndef SETUP_REGISTRATION_H
#define SETUP_REGISTRATION_H

#include "catalog/catalog.h"

/*
 * An array, owned by the catalogue's arena, with an object for each host found on this machine:
 * {host, file, state, problem, others, notes}. `file` has the home directory as `~`. `state` is
 * registered, absent, stale (ours, but its program is gone or its settings are old), foreign
 * (another tool has the name) or unreadable. `problem` gives the cause and the remedy, and is null
 * when it is registered. `others` names the tools there that consult replaces, and
 * `notes` tells of those that single projects have.
 */
json_t *registration_report(struct catalog *catalog);

/* An `mcpServers` object to paste into a host's settings, owned by the catalogue's arena. */
json_t *registration_snippet(struct catalog *catalog);

#endif
