/* What --dry-run shows. */
#ifndef SETUP_PREVIEW_H
#define SETUP_PREVIEW_H

#include "setup/host.h"

/*
 * The entries that differ between two tables of servers, in the host's own format, as lines that
 * start with `-`, `+` or a space. The rest of the file never appears, and secrets are masked.
 */
const char *preview_changes(struct arena *arena, const struct host *host, const json_t *before,
                            const json_t *after);

#endif
