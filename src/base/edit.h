/*
 * Changing one value of a settings file in place. Every other byte stays, and new text follows the
 * file's own indentation and line ends.
 */
#ifndef BASE_EDIT_H
#define BASE_EDIT_H

#include "base/json.h"

/* The way to a value, from the top. In JSON a number picks an array's item, and "-" a new one. */
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct edit_format;

/* JSON with comments and trailing commas; and TOML, whose dates and times are read as strings. */
extern const struct edit_format edit_jsonc, edit_toml;

/*
 * The text as an object that the arena owns; a blank text is an empty one, and a JSON number of
 * over 18 digits loses its value. Here and below, an error's message is a clause, "line 3: ...",
 * for the caller to say where and add the remedy.
 */
json_t *edit_read(struct arena *arena, const struct edit_format *format, const char *text,
                  struct error *err);

/*
 * The text with `value` at `keys`, and with any objects that were missing on the way. A NULL value
 * removes what is there. The result is read back, and refused unless it means exactly that.
 */
const char *edit_set(struct arena *arena, const struct edit_format *format, const char *text,
                     const char *const *keys, const json_t *value, struct error *err);

/* The same, but where both are objects it changes only the members that differ, at any depth. */
const char *edit_update(struct arena *arena, const struct edit_format *format, const char *text,
                        const char *const *keys, const json_t *value, struct error *err);

/* The value at `keys` in what edit_read() gave, or NULL. */
json_t *edit_find(const json_t *root, const char *const *keys);

#endif
