/* The URIs of a run's stored text. */
#ifndef METHODS_URI_H
#define METHODS_URI_H

#include "base/arena.h"

#define URI_PREFIX "consult://runs/"

const char *uri_response(struct arena *arena, const char *run_id, const char *slug);
const char *uri_synthesis(struct arena *arena, const char *run_id);

/* `number` counts from 1. */
const char *uri_attachment(struct arena *arena, const char *run_id, size_t number);

/* The parts of the path after URI_PREFIX, as a NULL-ended list: none for NULL or a foreign URI. */
const char **uri_split(struct arena *arena, const char *uri);

#endif
