/* JSON as models write it. */
#ifndef BASE_LENIENT_H
#define BASE_LENIENT_H

#include "base/json.h"

struct found_json {
    json_t *object;    /* owned by the arena; NULL if there was none */
    size_t start, end; /* where it stood in the text, with any wrapper and code fence */
};

/*
 * The last object in `text` that `fits`, which may be inside prose, a fence or a wrapper object.
 * Raw line breaks, stray backslashes and quotes, single quotes, bare keys, comments and trailing
 * commas are forgiven. An object that is cut off is not completed: half a verdict is no verdict.
 */
struct found_json lenient_find(struct arena *arena, const char *text,
                               bool (*fits)(const json_t *object));

#endif
