/*
 * UTF-8. Text inside consult is valid UTF-8 with no NUL, which is why it travels as C strings.
 * Text from outside is made so at the door: by utf8_repair(), js_parse() or text_decode().
 */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>

#include "base/buf.h"

#define UTF8_REPLACEMENT "\xEF\xBF\xBD"

/* The length of the valid character at `bytes`, or 0 if there is none. NUL is not valid. */
size_t utf8_char_length(const char *bytes, size_t available);

bool utf8_is_valid(const char *bytes, size_t length);

/* Appends the bytes, with U+FFFD for each one that is NUL or not part of a valid character. */
void utf8_repair(struct buf *out, const char *bytes, size_t length);

/* A copy of a C string, repaired in the same way. */
char *utf8_repaired(struct arena *arena, const char *text);

/* How many characters a valid text has. */
size_t utf8_count(const char *text);

/* The start of the character that holds `text[offset]`: a safe place to cut. */
size_t utf8_floor(const char *text, size_t offset);

#endif
