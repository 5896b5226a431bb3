/* The settings files of agent CLIs, and the files that consult keeps about them. */
#ifndef BACKENDS_AGENTS_FILES_H
#define BACKENDS_AGENTS_FILES_H

#include "catalog/catalog.h"

/* The arena owns these. Each is NULL for a file that is absent or cannot be read. */
char *files_text(struct arena *arena, const char *path);
json_t *files_json(struct arena *arena, const char *path); /* comments are allowed */

/*
 * Those of the NULL-ended `names` that exist in `folder` or any above it, which is where CLIs look
 * for a project's settings. The user's home is passed over, since what is there is their own.
 */
const char **files_of_project(struct arena *arena, const char *folder, const char *const *names);

/* The path of one of consult's own files about agents, in its home folder. */
const char *files_own(const struct catalog *catalog, const char *name);

/* Makes such a file hold `text`, and writes nothing if it does. Returns its path. */
const char *files_keep(const struct catalog *catalog, const char *name, const char *text,
                       struct error *err);

/* A TOML file as an object, or NULL if it is absent or broken: the CLI will report that itself. */
json_t *files_toml(struct arena *arena, const char *path);

#endif
