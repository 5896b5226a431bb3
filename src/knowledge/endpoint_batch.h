/* Getting a batch through an endpoint whose limits nobody has stated. */
#ifndef KNOWLEDGE_ENDPOINT_BATCH_H
#define KNOWLEDGE_ENDPOINT_BATCH_H

#include "knowledge/endpoint.h"

/* An endpoint, and what its replies have shown. Start with the rest as zeros. */
struct endpoint_client {
    const struct endpoint *endpoint;
    bool has_answered;
    size_t most_texts;    /* that it takes at once, or 0 if no limit has been met */
    struct error silence; /* once it has left a lone text unanswered, it is not waited for again */
};

/* As embedder_embed_batch(). Secrets are taken out of the texts. */
int endpoint_embed(struct endpoint_client *client, struct arena *arena,
                   const struct text_batch *batch, struct vectors *vectors, struct error *err);

#endif
