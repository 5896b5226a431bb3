/* The folders that a caller who is not the user, such as an agent over MCP, may have read. */
#ifndef CONTEXT_ROOTS_H
#define CONTEXT_ROOTS_H

#include "base/json.h"

/* In consult's home folder: where advisors that have no project to read are put. */
#define ROOTS_EMPTY_FOLDER "empty"

struct roots {
    const char **folders; /* resolved, and NULL-ended; may be empty */
    const char *home;     /* consult's own, resolved: only a root beneath it holds any of it */
};

/*
 * CONSULT_TRUSTED_REPO_ROOTS, else `setting` (the `trusted_roots` array) unless it is NULL or
 * empty, else the working directory unless that is `/` or the user's home directory.
 */
const struct roots *roots_load(struct arena *arena, const json_t *setting, const char *home);

/* Roots of one resolved folder, which keep the same home folder back as `like`. */
const struct roots *roots_of_folder(struct arena *arena, const struct roots *like,
                                    const char *folder);

/*
 * Whether a file is, by its name, a store or one of its side files. Nobody may have those read:
 * closing any descriptor of a file drops all of the process's locks on it, and so SQLite's.
 */
bool roots_is_store(const char *path);

/* Whether a resolved path is within the roots. NULL roots hold every path. */
bool roots_hold(const struct roots *roots, const char *real_path);

/* Whether a program that is held to `folder` would find nothing there but what the roots hold. */
bool roots_hold_all_of(struct arena *arena, const struct roots *roots, const char *folder);

/*
 * The real path of what `path` names, if it exists within the roots. NULL roots allow any path.
 * The refusal of a path outside them is the same whether or not it exists.
 */
const char *roots_resolve(struct arena *arena, const struct roots *roots, const char *path,
                          struct error *err);

#endif
