/* Laying a change out for one reviewer, in as many parts as it takes. */
#ifndef METHODS_REVIEW_SPLIT_H
#define METHODS_REVIEW_SPLIT_H

#include "methods/review/source.h"

/*
 * An array of texts, owned by the arena, that between them hold every changed line. Each is within
 * `room` tokens unless a single line is not. A file is divided only if it needs more than a part,
 * and a hunk likewise. A reviewer that `reads` files for itself is sent little surrounding code.
 */
json_t *split_change(struct arena *arena, const struct sources *sources, int64_t room, bool reads);

#endif
