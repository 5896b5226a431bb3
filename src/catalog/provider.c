#include "catalog/provider.h"

#include <string.h>
#include <strings.h>

#include "base/str.h"
#include "catalog/advisor.h"
#include "catalog/catalog.h"
#include "catalog/pi.h"
#include "catalog/vault.h"
#include "net/http.h"
#include "net/url.h"

enum {
    DEFAULT_CONCURRENCY = 64
};

const char *const privacy_names[] = {"local", "first_party", "aggregator", NULL};

struct found_provider {
    struct provider provider;
    struct found_provider *next;
};

/* OLLAMA_HOST is written for Ollama's own client: "host", "host:port", ":port" or a URL. */
static const char *ollama_url(struct arena *arena, const char *host)
{
    if (!strstr(host, "://")) {
        const char *bracket = strrchr(host, ']');
        bool has_port = strchr(bracket ? bracket : host, ':') != NULL;
        host = arena_printf(arena, "http://%s%s%s", *host == ':' ? "127.0.0.1" : "", host,
                            has_port ? "" : ":11434");
    }
    host = str_replace(arena, host, "://0.0.0.0", "://127.0.0.1");
    return str_ends(host, "/v1") ? host : arena_printf(arena, "%s/v1", host);
}

static const char *find_base_url(const struct catalog *catalog, const char *name, const json_t *row)
{
    /* A URL in the user's config is meant for consult. A variable may be meant for any program. */
    const char *url = js_str(json_object_get(js_at(catalog->user, "providers"), name), "base_url");
    if (!url && js_str(row, "base_url_env"))
        url = catalog_variable(catalog, js_str(row, "base_url_env"));
    if (!url)
        url = js_str(row, "base_url");
    if (!url)
        return NULL;

    size_t length = strlen(url);
    while (length && url[length - 1] == '/')
        length--;
    url = arena_strndup(catalog->arena, url, length);
    return str_eq(js_str(row, "discover"), "ollama") ? ollama_url(catalog->arena, url) : url;
}

static void find_stored_key(struct vault *vault, struct provider *provider)
{
    const char **name = provider->key_names;
    while (*name && !vault_has(vault, *name))
        name++;
    if (*name) {
        provider->key_name = *name;
        provider->key = vault_key(vault, *name, &provider->key_problem);
        provider->key_from = provider->key ? KEY_FROM_VAULT : NULL;
    } else if (provider->privacy != PRIVACY_LOCAL) {
        provider->key_problem = vault_damage(vault); /* a damaged file may hold anyone's key */
    }
}

static void find_key(const struct catalog *catalog, struct provider *provider)
{
    const char **names = js_names(catalog->arena, js_at(provider->row, "api_key_env"));
    provider->key_names = names;
    provider->key_name = *names;
    for (; *names && !provider->key; names++) {
        provider->key = catalog_plain_key(catalog, *names, &provider->key_from);
        if (provider->key)
            provider->key_name = *names;
    }
    if (provider->key_name && !provider->key)
        find_stored_key(catalog->vault, provider);
}

const struct provider *provider_find(struct catalog *catalog, const char *name)
{
    for (struct found_provider *found = catalog->providers; found; found = found->next)
        if (!strcmp(found->provider.name, name))
            return &found->provider;
    const json_t *row = catalog_row(catalog, "providers", name);
    if (!row)
        return NULL;

    /* A server that says nothing of itself may be a gateway to anyone, even on loopback. */
    int privacy = str_index(privacy_names, js_str_or(row, "privacy_tier", "aggregator"));
    int64_t concurrency = js_int(row, "concurrency", DEFAULT_CONCURRENCY);
    struct found_provider *found = arena_alloc(catalog->arena, sizeof *found);
    found->provider = (struct provider){
        .name = arena_strdup(catalog->arena, name),
        .wire = js_str(row, "wire"),
        .base_url = find_base_url(catalog, name, row),
        .privacy = (enum privacy)privacy,
        .concurrency = (int)MIN(MAX(concurrency, 1), INT16_MAX),
        .row = row,
    };
    find_key(catalog, &found->provider);
    found->next = catalog->providers;
    catalog->providers = found;
    return &found->provider;
}

const struct provider *provider_of_id(struct catalog *catalog, const char *id, const char **model)
{
    bool is_advisor = str_starts(id, ADVISOR_PREFIX);
    const char *name = id + (is_advisor ? strlen(ADVISOR_PREFIX) : 0);
    size_t length = strcspn(name, "/");
    *model = name + length + (name[length] == '/');
    name = arena_strndup(catalog->arena, name, length);
    if (is_advisor)
        return advisor_provider(catalog, name, *model);
    if (!**model)
        return NULL;
    return str_starts(name, PI_PREFIX) ? pi_provider(catalog, name) : provider_find(catalog, name);
}

const struct provider *provider_of_variable(struct catalog *catalog, const char *variable)
{
    const char *name;
    json_t *row;
    json_object_foreach (js_at(catalog->settings, "providers"), name, row)
        if (str_index(js_names(catalog->arena, js_at(row, "api_key_env")), variable) >= 0)
            return provider_find(catalog, name);
    return NULL;
}

json_t *provider_headers(struct arena *arena, const struct provider *provider,
                         const char *usual_header)
{
    json_t *headers = js_own(arena, json_object());
    const char *key_header = js_str_or(provider->row, "key_header", usual_header);
    if (provider->key && key_header && strcasecmp(key_header, "authorization"))
        http_set_header(headers, key_header, provider->key);
    else if (provider->key)
        http_set_header(headers, "authorization", arena_printf(arena, "Bearer %s", provider->key));

    const char *name;
    json_t *value;
    json_object_foreach (js_at(provider->row, "headers"), name, value)
        if (!json_is_null(value))
            http_set_header(headers, name,
                            json_is_string(value) ? json_string_value(value)
                                                  : js_dump(arena, value));
    return headers;
}

const char *provider_key_place(const struct provider *provider)
{
    const char *from = provider->key_from;
    if (str_eq(from, KEY_FROM_VAULT))
        return "the stored keys";
    return !from || str_eq(from, KEY_FROM_ENVIRONMENT) ? "the environment" : from;
}

const char *provider_key_advice(struct arena *arena, const struct provider *provider)
{
    return arena_printf(arena, "Set %s, or run `consult keys set %s`.", provider->key_name,
                        provider->name);
}

const char *provider_rekey_advice(struct arena *arena, const struct provider *provider)
{
    if (!provider->key)
        return provider_key_advice(arena, provider);
    /* Storing a key would change nothing while a variable comes before it. */
    return str_eq(provider->key_from, KEY_FROM_VAULT)
               ? arena_printf(arena, "Store a valid key with `consult keys set %s`.",
                              provider->name)
               : arena_printf(arena, "Set %s to a valid key.", provider->key_name);
}

const char *provider_lack(struct arena *arena, const struct provider *provider)
{
    if (provider->is_hosted)
        return provider->link ? NULL
                              : "Pi makes this call, with its own sign-in, and consult was started "
                                "without Pi. Open Pi, where the command is /consult --resume RUN.";
    if (provider->advisor)
        return provider->advisor->access == ACCESS_NONE ? provider->advisor->problem : NULL;
    if (provider->key_problem)
        return provider->key_problem;
    if (provider->key_name && !provider->key && provider->privacy != PRIVACY_LOCAL)
        return provider_key_advice(arena, provider);
    const char *setting =
        arena_printf(arena, "providers.%s.base_url in config.json", provider->name);
    setting = js_str_or(provider->row, "base_url_env", setting);
    if (!provider->base_url)
        return arena_printf(arena, "Set %s.", setting);
    if (!url_is_valid(provider->base_url))
        return arena_printf(arena, "Set %s to a URL that starts with http:// or https://.",
                            setting);
    return NULL;
}
