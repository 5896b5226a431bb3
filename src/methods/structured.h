/* Asking for a JSON object, and once more if the reply cannot be read as one. */
#ifndef METHODS_STRUCTURED_H
#define METHODS_STRUCTURED_H

#include "engine/run.h"

struct reading {
    const struct answer *answer; /* the last usable one, or else the first */
    json_t *object;              /* NULL if no reply held one that fits: that is never a vote */
    const char *prose;           /* the rest of that reply's text, or NULL if it has none usable */
};

/* Asks all at once. A second ask starts as soon as its first is in, under the role ROLE-again. */
struct reading *structured_ask(struct run *run, const struct request *requests, size_t count,
                               bool (*fits)(const json_t *object));

#endif
