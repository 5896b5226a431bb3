/* The terms of a query, and how much each can say before any document has been looked at. */
#ifndef KNOWLEDGE_SEARCH_QUERY_H
#define KNOWLEDGE_SEARCH_QUERY_H

#include <stdbool.h>

#include "base/arena.h"

struct query_term {
    const char *text;
    bool everyday; /* found in writing on any subject, however rare it is in this library */
};

struct query {
    struct query_term *terms;
    size_t count;
};

/*
 * Each term once. Stop words are left out unless there is nothing else. Of a very long text only
 * the two ends are read, which is where a question about pasted material stands.
 */
struct query query_read(struct arena *arena, const char *text);

/* The text, or if it is longer than `limit` bytes, its two ends. */
const char *query_ends(struct arena *arena, const char *text, size_t limit);

#endif
