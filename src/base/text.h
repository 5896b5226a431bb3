/* Text files as people save them. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stddef.h>

#include "base/arena.h"

/*
 * Decodes UTF-8, UTF-16 or UTF-32 (by its byte order mark; UTF-16 also without one) or
 * Windows-1252 into UTF-8 with no mark and with LF line ends. Gives NULL for binary data.
 * `encoding`, unless NULL, is set to the name of what was found.
 */
char *text_decode(struct arena *arena, const char *bytes, size_t length, const char **encoding);

#endif
