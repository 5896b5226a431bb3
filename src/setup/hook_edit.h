/* What a hook file would hold with our hooks, or without them. Nothing here writes. */
#ifndef SETUP_HOOK_EDIT_H
#define SETUP_HOOK_EDIT_H

#include "setup/document.h"
#include "setup/entry.h"

struct hook_edit {
    const char *text;
    const char *diff; /* a line for each handler that goes (`-`) or comes (`+`); "" for none */
    bool had_ours;
};

/* With the hooks of `agent`, each once and running `server`. Those already there stay in place. */
int hook_edit_add(const struct document *document, const char *agent, struct server server,
                  struct hook_edit *edit, struct error *err);

/* With none of ours, nor the lists that this empties, unless `original` (or NULL) had those too. */
int hook_edit_remove(const struct document *document, const json_t *original,
                     struct hook_edit *edit, struct error *err);

#endif
