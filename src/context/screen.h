/* Taking secrets out of text before it leaves the machine. */
#ifndef CONTEXT_SCREEN_H
#define CONTEXT_SCREEN_H

#include "catalog/catalog.h"

/*
 * `text` with well-known token shapes and private keys replaced by "[redacted KIND]", or `text`
 * itself if it has none. Every line keeps its number, and a diff's lines keep their first column.
 * Each find is added to the array `found` as {kind, line}.
 */
const char *screen_text(struct arena *arena, const char *text, json_t *found);

/*
 * `text` without consult's own keys and, unless the setting `redact_secrets` is false, without
 * other secrets. Lines keep their numbers. Each find is added to the array `found` as {kind, line}.
 */
const char *screen_outbound(struct catalog *catalog, struct arena *arena, const char *text,
                            json_t *found);

#endif
