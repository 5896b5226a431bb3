/* The evidence of a query's words: BM25, on a scale that does not move with the library's size. */
#ifndef KNOWLEDGE_SEARCH_WORDS_H
#define KNOWLEDGE_SEARCH_WORDS_H

#include "knowledge/search_scope.h"

/* Adds to the evidence of each chunk that holds any of them. `arena` is for working space. */
int words_weigh(struct store *store, struct arena *arena, const char *text, struct scope *scope,
                struct error *err);

#endif
