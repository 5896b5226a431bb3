#include <inttypes.h>

#include "base/hash.h"
#include "base/str.h"
#include "catalog/facts.h"
#include "knowledge/endpoint.h"
#include "net/url.h"

#define SETTING "defaults.embedding_model"

/* The catalogue's ceiling is a chat model's, which is hundreds of times too dear for these. */
static const struct price unknown_price = {.input = 0.2};

static int check_privacy(const struct catalog *catalog, const char *name, enum privacy privacy,
                         struct error *err)
{
    if (privacy <= catalog->max_privacy)
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "The embedder %s has the privacy tier %s, which is beyond max_privacy_tier "
                     "(%s). Choose a local embedder, or raise the limit.",
                     name, privacy_names[privacy], privacy_names[catalog->max_privacy]);
}

static int from_url(struct endpoint *endpoint, const char *url, struct error *err)
{
    struct arena *arena = endpoint->library->arena;
    if (!url_is_valid(url))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "RAG_EMBED_URL is not a URL. Set it to one that starts with http:// or "
                         "https://, or unset it.");

    /* What is not shown may name the model, and may be a password. */
    const char *shown = url_display(arena, url);
    uint32_t hidden = (uint32_t)hash_text(HASH_START, url);
    endpoint->id = str_eq(shown, url) ? url : arena_printf(arena, "%s#%08" PRIx32, shown, hidden);
    endpoint->url = url;
    if (url_is_loopback(url))
        return 0;
    endpoint->price = unknown_price;
    return check_privacy(endpoint->library->catalog, shown, PRIVACY_AGGREGATOR, err);
}

static int from_setting(struct endpoint *endpoint, const char *id, struct error *err)
{
    struct arena *arena = endpoint->library->arena;
    struct catalog *catalog = endpoint->library->catalog;
    const struct provider *provider = provider_of_id(catalog, id, &endpoint->model);
    if (!provider || !provider->wire || provider->is_hosted || str_eq(provider->wire, "anthropic"))
        return fail_with(err, ERROR_INVALID_INPUT,
                         SETTING " is \"%.200s\", which names no provider of embeddings. Set it to "
                                 "provider/model, such as ollama/nomic-embed-text.",
                         id);
    const char *lack = provider_lack(arena, provider);
    if (lack)
        return fail_with(err, ERROR_INVALID_INPUT, "The embedder %s cannot be used. %s", id, lack);

    const struct panellist *facts = facts_describe(catalog, provider, endpoint->model, NULL);
    const char *path =
        str_eq(provider->wire, "gemini") ? "/v1beta/openai/embeddings" : "/embeddings";
    endpoint->id = facts->id;
    endpoint->url = url_append(arena, provider->base_url, path);
    endpoint->headers = provider_headers(arena, provider, NULL);
    endpoint->price = facts->price.known ? facts->price : unknown_price;
    return check_privacy(catalog, id, facts->privacy, err);
}

int endpoint_find(const struct library *library, struct endpoint **endpoint, struct error *err)
{
    const char *url = catalog_variable(library->catalog, "RAG_EMBED_URL");
    const char *id = js_str(library->catalog->settings, SETTING);
    *endpoint = NULL;
    if (str_blank(url) && str_blank(id))
        return 0;
    struct endpoint *found = arena_alloc(library->arena, sizeof *found);
    found->library = library;
    if ((str_blank(url) ? from_setting(found, id, err) : from_url(found, url, err)) < 0)
        return -1;
    *endpoint = found;
    return 0;
}
