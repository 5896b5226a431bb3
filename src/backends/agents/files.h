/* The settings files of agent CLIs, and the files that consult keeps about them. */
#ifndef BACKENDS_AGENTS_FILES_H
#define BACKENDS_AGENTS_FILES_H

#include "catalog/catalog.h"

/* The arena owns these. Each is NULL for a file that is absent or cannot be read. */
char *files_text(struct arena *arena, const char *path);
json_t *files_json(struct arena *arena, const char *path); /* comments are allowed */

/* The path of one of consult's own files about agents, in its home folder. */
const char *files_own(const struct catalog *catalog, const char *name);

/* Makes such a file hold `text`, and writes nothing if it does. Returns its path. */
const char *files_keep(const struct catalog *catalog, const char *name, const char *text,
                       struct error *err);

#endif
