/* The folders that a caller who is not the user, such as an agent over MCP, may have read. */
#ifndef CONTEXT_ROOTS_H
#define CONTEXT_ROOTS_H

#include "base/json.h"

struct roots {
    const char **folders; /* resolved, and NULL-ended; may be empty */
};

/*
 * CONSULT_TRUSTED_REPO_ROOTS, else `setting` (the `trusted_roots` array) unless it is NULL or
 * empty, else the working directory unless that is `/` or the user's home directory.
 */
const struct roots *roots_load(struct arena *arena, const json_t *setting);

/* Whether a resolved path is within the roots. NULL roots hold every path. */
bool roots_hold(const struct roots *roots, const char *real_path);

/*
 * The real path of what `path` names, if it exists within the roots. NULL roots allow any path.
 * The refusal of a path outside them is the same whether or not it exists.
 */
const char *roots_resolve(struct arena *arena, const struct roots *roots, const char *path,
                          struct error *err);

#endif
