/* For the files that teach edit.c a format. */
#ifndef BASE_EDIT_FORMAT_H
#define BASE_EDIT_FORMAT_H

#include "base/edit.h"

/* `put` and `drop` are given only text that `read` accepts, and at least one key. */
struct edit_format {
    json_t *(*read)(struct arena *arena, const char *text, struct error *err);

    /* All but the last key exist already. */
    const char *(*put)(struct arena *arena, const char *text, const char *const *keys, size_t count,
                       const json_t *value);

    /* All the keys exist. */
    const char *(*drop)(struct arena *arena, const char *text, const char *const *keys,
                        size_t count);
};

/* The text with `with` in place of the bytes from `start` up to `end`. */
const char *edit_splice(struct arena *arena, const char *text, size_t start, size_t end,
                        const char *with);

/* The line end that the text uses first, or LF. */
const char *edit_line_end(const char *text);

/* The length of the line end that starts at `offset`, or that stops there. 0 if there is none. */
size_t edit_break_at(const char *text, size_t offset);
size_t edit_break_before(const char *text, size_t offset);

/* Where the spaces and tabs that stop at `offset` begin. */
size_t edit_skip_back(const char *text, size_t offset);

/* The spaces and tabs that start the line that holds `offset`. */
const char *edit_indent(struct arena *arena, const char *text, size_t offset);

/* The array index that a key spells, or SIZE_MAX. */
size_t edit_index(const char *key);

#endif
