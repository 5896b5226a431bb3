/*
 * Stored text by URI: consult://runs/ID/responses/SLUG, consult://runs/ID/synthesis and
 * consult://runs/ID/attachments/N, where N counts from 1. The arena owns what is returned.
 */
#ifndef OPS_RESOURCE_H
#define OPS_RESOURCE_H

#include "base/json.h"
#include "engine/engine.h"

/* An array of {uriTemplate, name, description, mimeType}. */
json_t *resource_templates(struct arena *arena);

/* An array of {uri, name, mimeType}: the syntheses and answers of the latest few runs. */
json_t *resource_list(struct arena *arena, struct engine *engine, struct error *err);

/* {uri, mimeType, text}, or for an image `blob`. A URI of nothing is an ERROR_RUN_NOT_FOUND. */
json_t *resource_read(struct arena *arena, struct engine *engine, const char *uri,
                      struct error *err);

#endif
