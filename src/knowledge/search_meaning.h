/* The evidence of a query's meaning, on the same scale as that of its words. */
#ifndef KNOWLEDGE_SEARCH_MEANING_H
#define KNOWLEDGE_SEARCH_MEANING_H

#include "knowledge/search.h"
#include "knowledge/search_scope.h"

struct meaning_outcome {
    bool used;
    const char *notice; /* why an embedder that is set up was of no use, or of less; or NULL */
};

/* Adds to the evidence of the nearest chunks. It cannot fail, since the words can always stand. */
struct meaning_outcome meaning_weigh(const struct library *library, const struct search *search,
                                     struct scope *scope);

#endif
