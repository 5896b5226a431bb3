/* .env files. */
#ifndef CATALOG_DOTENV_H
#define CATALOG_DOTENV_H

#include "base/json.h"

/*
 * The NAME=value lines of a text, as an object that the arena owns. It takes `export`, quotes and
 * comments, expands nothing, and passes over lines of any other form.
 */
json_t *dotenv_parse(struct arena *arena, const char *text);

/* The same for a file. One that is absent, or a folder (a Python environment), is empty. */
json_t *dotenv_read(struct arena *arena, const char *path, struct error *err);

#endif
