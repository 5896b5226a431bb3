/* An API key as people paste or pipe it. */
#ifndef CATALOG_KEY_TEXT_H
#define CATALOG_KEY_TEXT_H

#include "base/arena.h"
#include "base/error.h"

/* Less than a terminal's line, so that a key which one has cut short is refused. */
#define KEY_LIMIT 4000

/*
 * The key in `text`: bare, in quotes, or as a line of a .env file that sets one of `variables`, a
 * NULL-ended list. No error repeats any of the text.
 */
const char *key_text_read(struct arena *arena, const char *const *variables, const char *text,
                          struct error *err);

#endif
