/* A server that makes embeddings, and one request to it: paid for and checked. */
#ifndef KNOWLEDGE_ENDPOINT_H
#define KNOWLEDGE_ENDPOINT_H

#include "catalog/price.h"
#include "knowledge/embedder.h"
#include "net/fetch.h"

struct endpoint {
    const struct library *library;
    const char *id;
    const char *url;
    const json_t *headers; /* or NULL */
    const char *model;     /* NULL for RAG_EMBED_URL, which takes {texts} and gives {vectors} */
    struct price price;
};

/* The one that the user has chosen, or NULL in `*endpoint`. */
int endpoint_find(const struct library *library, struct endpoint **endpoint, struct error *err);

/* The texts go as they are. `outcome` tells a refusal from a fault. The vectors belong to `arena`.
 */
int endpoint_request(const struct endpoint *endpoint, struct arena *arena,
                     const struct text_batch *batch, struct vectors *vectors,
                     struct fetch_outcome *outcome, struct error *err);

#endif
