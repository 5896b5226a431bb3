/* Enough of TOML to look up a few settings of codex and grok. It never fails, and never writes. */
#ifndef BACKENDS_AGENTS_TOML_H
#define BACKENDS_AGENTS_TOML_H

#include "base/json.h"

/*
 * The tables, arrays and strings of a text, which may be NULL, as an object that the arena owns.
 * Any other value is a string too, as it was written: "true". Escapes are left as they are.
 */
json_t *toml_skim(struct arena *arena, const char *text);

#endif
