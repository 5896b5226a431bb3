/* Taking secrets out of text before it leaves the machine. */
#ifndef CONTEXT_SCREEN_H
#define CONTEXT_SCREEN_H

#include "base/json.h"

/*
 * `text` with well-known token shapes and private keys replaced by "[redacted KIND]", or `text`
 * itself if it has none. Every line keeps its number, and a diff's lines keep their first column.
 * Each find is added to the array `found` as {kind, line}.
 */
const char *screen_text(struct arena *arena, const char *text, json_t *found);

#endif
