/* Text files as people save them. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"
#include "base/buf.h"

/*
 * Decodes UTF-8, UTF-16 or UTF-32 (by its byte order mark; UTF-16 also without one) or
 * Windows-1252 into UTF-8 with no mark and with LF line ends. Gives NULL for binary data.
 * `encoding`, unless NULL, is set to the name of what was found.
 */
char *text_decode(struct arena *arena, const char *bytes, size_t length, const char **encoding);

/* How a file was saved. All zeros is UTF-8 with no mark. */
struct text_form {
    int encoding;
    bool has_mark;
};

/*
 * For editing: decodes so that text_encode() gives back the same bytes, or else gives NULL. Line
 * ends stay as they are, and so do the bytes of an 8-bit file, which therefore may not be UTF-8.
 */
char *text_decode_exact(struct arena *arena, const char *bytes, size_t length,
                        struct text_form *form);

void text_encode(struct buf *out, const char *text, const struct text_form *form);

#endif
