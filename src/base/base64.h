/* Base64 as in RFC 4648, with padding and on one line. */
#ifndef BASE_BASE64_H
#define BASE_BASE64_H

#include <stddef.h>

#include "base/arena.h"

char *base64_encode(struct arena *arena, const void *bytes, size_t length);

/* The bytes, and in `*length` how many. It stops at the first character that is not a digit. */
char *base64_decode(struct arena *arena, const char *text, size_t *length);

#endif
