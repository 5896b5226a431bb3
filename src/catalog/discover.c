#include "catalog/discover.h"

#include <math.h>
#include <string.h>

#include "base/str.h"
#include "net/fetch.h"
#include "net/url.h"

enum {
    PATIENCE_MS = 3000,
    UNSIZED_STRENGTH = 25
};

static bool only_embeds(const char *name, const char *architecture)
{
    static const char *const signs[] = {"embed", "rerank", "bert", NULL};
    return str_mentions_any(name, signs) || str_mentions_any(architecture, signs);
}

/* From a size such as "134.52M" or "8.2B": larger is stronger, and below every hosted model. */
static int strength_of_size(struct arena *arena, const char *size)
{
    double count;
    size_t digits = size ? strspn(size, "0123456789.") : 0;
    if (!digits || !str_to_number(arena_strndup(arena, size, digits), &count))
        return UNSIZED_STRENGTH;
    double billions = size[digits] == 'M' ? count / 1e3 : size[digits] == 'T' ? count * 1e3 : count;
    return (int)fmin(10 + 6 * log2(billions + 1), 50);
}

static json_t *ask(struct arena *arena, const struct provider *provider, const char *url)
{
    struct error ignored;
    struct fetch request = {
        .url = url, .headers = provider_headers(arena, provider, NULL), .timeout_ms = PATIENCE_MS};
    return fetch_json(arena, &request, &ignored);
}

static json_t *list_ollama(struct arena *arena, const struct provider *provider)
{
    const char *root =
        arena_strndup(arena, provider->base_url, strlen(provider->base_url) - strlen("/v1"));
    json_t *reply = ask(arena, provider, url_append(arena, root, "/api/tags"));
    if (!js_at(reply, "models"))
        return json_null();
    json_t *rows = json_object();
    js_each (model, js_at(reply, "models")) {
        const char *name = js_str(model, "name");
        if (!name || only_embeds(name, js_str(model, "details.family")))
            continue;
        json_t *row = js_set(rows, name, json_object());
        js_set_int(row, "strength",
                   strength_of_size(arena, js_str(model, "details.parameter_size")));
        js_set_bool(row, "remote", !str_blank(js_str(model, "remote_host")));
    }
    return rows;
}

static json_t *list_compatible(struct arena *arena, const struct provider *provider)
{
    json_t *reply = ask(arena, provider, url_append(arena, provider->base_url, "/models"));
    if (!js_at(reply, "data"))
        return json_null();
    /* Any program may be on a usual port such as 8080, so there it must say what it is. */
    bool usual_port = str_eq(provider->base_url, js_str(provider->row, "base_url"));
    const char *owner = usual_port ? js_str(provider->row, "owned_by") : NULL;

    json_t *rows = json_object();
    js_each (model, js_at(reply, "data")) {
        const char *name = js_str(model, "id");
        if (!name || only_embeds(name, NULL) ||
            (owner && !str_eq(js_str(model, "owned_by"), owner)))
            continue;
        json_t *row = js_set(rows, name, json_pack("{si}", "strength", UNSIZED_STRENGTH));
        int64_t window = js_int(model, "max_model_len", js_int(model, "meta.n_ctx", 0));
        if (window > 0)
            js_set_int(row, "context_window", window);
    }
    return rows;
}

bool discover_is_ollama(const struct provider *provider)
{
    return str_eq(js_str(provider->row, "discover"), "ollama");
}

const json_t *discover_models(struct catalog *catalog, const struct provider *provider)
{
    struct arena *arena = catalog->arena;
    if (provider_lack(arena, provider))
        return NULL;
    json_t *rows = json_object_get(catalog->discovered, provider->name);
    if (!rows)
        rows = js_set(catalog->discovered, provider->name,
                      discover_is_ollama(provider) ? list_ollama(arena, provider)
                                                   : list_compatible(arena, provider));
    return json_is_null(rows) ? NULL : rows;
}

const json_t *discover_model(struct catalog *catalog, const struct provider *provider,
                             const char *model)
{
    const json_t *rows = discover_models(catalog, provider);
    const json_t *row = json_object_get(rows, model);
    return row ? row : json_object_get(rows, arena_printf(catalog->arena, "%s:latest", model));
}

bool discover_is_cloud(struct catalog *catalog, const struct provider *provider, const char *model)
{
    return discover_is_ollama(provider) &&
           (str_ends(model, ":cloud") || str_ends(model, "-cloud") ||
            str_mentions(provider->base_url, "ollama.com") ||
            js_true(discover_model(catalog, provider, model), "remote"));
}
