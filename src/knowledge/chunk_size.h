/*
 * An estimate of how many WordPiece tokens a text is. It needs no vocabulary, so that chunks are
 * the same whether or not an embedder is installed.
 */
#ifndef KNOWLEDGE_CHUNK_SIZE_H
#define KNOWLEDGE_CHUNK_SIZE_H

#include <stdbool.h>
#include <stddef.h>

/* Costs are in hundredths of a token. */
#define TOKEN_COST ((size_t)100)

/* Whether the text is other than English prose, whose words the vocabulary mostly holds whole. */
bool size_is_dense(const char *start, const char *end);

struct size {
    const char *end;
    size_t cost;
};

/* As many whole characters from `start` as cost no more than `limit`, stopping at `end`. */
struct size size_measure(const char *start, const char *end, size_t limit, bool dense);

#endif
