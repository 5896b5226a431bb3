/* Finding passages, by their words and, where there is an embedder, by their meaning. */
#ifndef KNOWLEDGE_SEARCH_H
#define KNOWLEDGE_SEARCH_H

#include "knowledge/library.h"

#define SEARCH_DEFAULT_MIN_SCORE 0.35

struct search {
    const char *query;    /* any text, of any length */
    const json_t *filter; /* an object that may hold `docIds`, `docTitles` and `folder`; or NULL */
    size_t top_k;
    double min_score;
    bool fill; /* if too few match, add the opening passages of the filter's documents */
};

/*
 * {hits, mode}. A hit is {score, documentId, title, chunkIndex, snippet}, with `heading`, `page`,
 * `line` and `stale` where they apply. `mode` is "keyword" or "hybrid", with a `notice` if the
 * embedder fell short. A document must pass all of the filter, and it is an error if none does.
 */
json_t *search_library(const struct library *library, const struct search *search,
                       struct error *err);

#endif
