#include "knowledge/embedder.h"

#include "knowledge/endpoint_batch.h"
#include "knowledge/minilm/minilm.h"

struct embedder {
    const struct library *library;
    struct endpoint_client client; /* with no endpoint, the built-in model is used */
};

int embedder_find(const struct library *library, struct embedder **embedder, struct error *err)
{
    struct endpoint *endpoint;
    *embedder = NULL;
    if (endpoint_find(library, &endpoint, err) < 0)
        return -1;
    if (!endpoint && !minilm_is_installed(library->arena, library->catalog->home))
        return 0;
    *embedder = arena_alloc(library->arena, sizeof **embedder);
    (*embedder)->library = library;
    (*embedder)->client.endpoint = endpoint;
    return 0;
}

const char *embedder_id(const struct embedder *embedder)
{
    return embedder->client.endpoint ? embedder->client.endpoint->id : MINILM_ID;
}

int embedder_embed_batch(struct embedder *embedder, struct arena *arena,
                         const struct text_batch *batch, struct vectors *vectors, struct error *err)
{
    if (embedder->client.endpoint)
        return endpoint_embed(&embedder->client, arena, batch, vectors, err);
    return minilm_embed(arena, embedder->library->catalog->home, batch->texts, batch->count,
                        vectors, err);
}

int embedder_embed(struct embedder *embedder, struct arena *arena, const char *const *texts,
                   size_t count, struct vectors *vectors, struct error *err)
{
    struct text_batch batch = {texts, count, EMBEDDER_QUERY_TIMEOUT_MS, NULL};
    return embedder_embed_batch(embedder, arena, &batch, vectors, err);
}
