/* From a name to a route: which provider is called, for which model. */
#include <string.h>

#include "base/str.h"
#include "catalog/advisor.h"
#include "catalog/discover.h"
#include "catalog/facts.h"
#include "catalog/lineage.h"
#include "catalog/panellist.h"

enum {
    LONGEST_NAME = 200
};

/* The ways to reach one model, as provider/model. */
struct routes {
    const char *alias;    /* or NULL */
    const char *vendor;   /* the first choice */
    const char *fallback; /* through OpenRouter, or NULL */
};

static const struct provider *provider_of(struct catalog *catalog, const char *id)
{
    const char *model;
    return provider_of_id(catalog, id, &model);
}

static const char *through_openrouter(struct catalog *catalog, const char *model)
{
    return model ? arena_printf(catalog->arena, "openrouter/%s", model) : NULL;
}

/* Without this, every slip in an alias that starts like a vendor's ids would be sent to them. */
static bool is_mistyped_alias(const struct catalog *catalog, const char *name)
{
    if (strpbrk(name, "0123456789"))
        return false;
    for (const char **alias = catalog_names(catalog, "models"); *alias; alias++)
        if (str_is_typo(name, *alias))
            return true;
    return false;
}

static bool owns_id(struct arena *arena, const json_t *provider_row, const char *name)
{
    for (const char **prefix = js_names(arena, js_at(provider_row, "id_prefixes")); *prefix;
         prefix++)
        if (str_starts(name, *prefix))
            return true;
    return false;
}

static bool route_vendor_id(struct catalog *catalog, const char *name, struct routes *routes)
{
    if (strpbrk(name, ":/") || is_mistyped_alias(catalog, name))
        return false;
    const char *provider;
    json_t *row;
    json_object_foreach (js_at(catalog->settings, "providers"), provider, row) {
        if (!owns_id(catalog->arena, row, name))
            continue;
        routes->vendor = arena_printf(catalog->arena, "%s/%s", provider, name);
        const char *alias = facts_alias_of(js_at(catalog->settings, "models"), routes->vendor);
        const char *routed = js_str(catalog_row(catalog, "models", alias), "openrouter");
        if (!routed && js_str(row, "openrouter_vendor"))
            routed = arena_printf(catalog->arena, "%s/%s", js_str(row, "openrouter_vendor"), name);
        routes->fallback = through_openrouter(catalog, routed);
        return true;
    }
    return false;
}

static bool route_local_name(struct catalog *catalog, const char *name, struct routes *routes)
{
    const struct provider *ollama = provider_find(catalog, "ollama");
    if (!ollama || !discover_model(catalog, ollama, name))
        return false;
    routes->vendor = arena_printf(catalog->arena, "ollama/%s", name);
    return true;
}

static bool route_id(struct catalog *catalog, const char *id, struct routes *routes)
{
    /* Pi's models are named only by pi-consult's aliases, which bring their prices. */
    const struct provider *provider = provider_of(catalog, id);
    if (!provider || provider->is_hosted)
        return route_vendor_id(catalog, id, routes) || route_local_name(catalog, id, routes);
    routes->vendor = id;
    return true;
}

static const char *suggest_name(struct catalog *catalog, const char *name)
{
    for (const char **agent = catalog_names(catalog, "agents"); *agent; agent++)
        if (str_is_typo(name, *agent))
            return arena_printf(catalog->arena, " Did you mean %s?", advisor_id(catalog, *agent));
    return str_suggest(catalog->arena, name, catalog_names(catalog, "models"));
}

static int unknown_model(struct catalog *catalog, const char *name, struct error *err)
{
    struct arena *arena = catalog->arena;
    const char *slash = strchr(name, '/');
    if (str_starts(name, ADVISOR_PREFIX)) {
        const char **agents = catalog_names(catalog, "agents");
        return fail_with(err, ERROR_UNKNOWN_MODEL,
                         "There is no agent called \"%s\".%s The agents are %s.", slash + 1,
                         str_suggest(arena, slash + 1, agents), str_join(arena, agents, ", "));
    }
    if (slash && slash[1]) {
        const char *provider = arena_strndup(arena, name, (size_t)(slash - name));
        return fail_with(err, ERROR_UNKNOWN_MODEL,
                         "\"%s\" names no provider that consult knows.%s For a model of "
                         "OpenRouter's write openrouter/%s, and for another server add it to "
                         "\"providers\" in config.json.",
                         name, str_suggest(arena, provider, catalog_names(catalog, "providers")),
                         name);
    }
    return fail_with(err, ERROR_UNKNOWN_MODEL,
                     "There is no model called \"%s\".%s Use an alias or provider/model-id; "
                     "`consult models` lists them.",
                     name, suggest_name(catalog, name));
}

static int find_routes(struct catalog *catalog, const char *name, struct routes *routes,
                       struct error *err)
{
    const json_t *row = catalog_row(catalog, "models", name);
    const char *id = js_str_or(row, "model", name);
    routes->alias = row ? name : NULL;
    if (!route_id(catalog, id, routes)) {
        unknown_model(catalog, id, err);
        if (row)
            error_prefix(err, "The alias %s cannot be used. ", name);
        return -1;
    }
    if (js_str(row, "openrouter"))
        routes->fallback = through_openrouter(catalog, js_str(row, "openrouter"));
    return 0;
}

/* Only a server that has answered can say that it lacks a model. */
static int check_served(struct catalog *catalog, const struct provider *provider,
                        const struct panellist *who, struct error *err)
{
    const json_t *served = discover_is_ollama(provider) ? discover_models(catalog, provider) : NULL;
    if (!served || who->privacy != PRIVACY_LOCAL || discover_model(catalog, provider, who->model))
        return 0;
    return fail_with(
        err, ERROR_UNKNOWN_MODEL,
        "Ollama has no chat model called \"%s\".%s Get it with `ollama pull %s`.", who->model,
        str_suggest(catalog->arena, who->model, js_names(catalog->arena, served)), who->model);
}

/* An alias is let through, so that a user who still has the model can go on using it. */
static int check_not_retired(struct catalog *catalog, const char *alias, const char *id,
                             struct error *err)
{
    const char *day = alias ? NULL : lineage_retired_on(catalog, id);
    if (!day)
        return 0;
    return fail_with(err, ERROR_UNKNOWN_MODEL,
                     "%s was retired on %s.%s If your account still has it, give it an alias in "
                     "config.json.",
                     id, day, lineage_advice(catalog, id));
}

static struct panellist *take_route(struct catalog *catalog, const char *name, const char *alias,
                                    const char *id, struct error *err)
{
    const char *model;
    const struct provider *provider = provider_of_id(catalog, id, &model);
    if (provider->key_problem)
        return fail_null(err, ERROR_INVALID_INPUT, "%s cannot be reached. %s", name,
                         provider->key_problem);
    struct panellist *who = facts_describe(catalog, provider, model, alias);
    who->name = who->slug = name;
    if (check_served(catalog, provider, who, err) < 0)
        return NULL;
    if (who->privacy > catalog->max_privacy)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "%s would go to %s, whose privacy tier (%s) is beyond max_privacy_tier "
                         "(%s). Choose another panellist, or raise the limit.",
                         name, who->id, privacy_names[who->privacy],
                         privacy_names[catalog->max_privacy]);
    return who;
}

/* A stored key that cannot be read still decides the route, for take_route() to refuse. */
static bool is_open(struct catalog *catalog, const char *id)
{
    const struct provider *provider = id ? provider_of(catalog, id) : NULL;
    return provider && (provider->key_problem || !provider_lack(catalog->arena, provider));
}

/* The same model through its vendor's own CLI, or NULL if that is not signed in. */
static const char *through_advisor(struct catalog *catalog, const char *id)
{
    const char *model;
    const struct provider *vendor = provider_of_id(catalog, id, &model);
    const char *agent = advisor_signed_in_for(catalog, vendor->name);
    return agent ? arena_printf(catalog->arena, ADVISOR_PREFIX "%s/%s", agent, model) : NULL;
}

struct panellist *panellist_resolve_via(struct catalog *catalog, const char *name, enum via via,
                                        struct error *err)
{
    if (strlen(name) > LONGEST_NAME || strpbrk(name, "\n\r\t"))
        return fail_null(err, ERROR_UNKNOWN_MODEL,
                         "\"%s\" is not a model's name. `consult models` lists them.",
                         str_excerpt(catalog->arena, name, 60));
    struct routes routes = {0};
    if (find_routes(catalog, name, &routes, err) < 0 ||
        check_not_retired(catalog, routes.alias, routes.vendor, err) < 0)
        return NULL;

    bool fallback_open = is_open(catalog, routes.fallback);
    bool fallback_first =
        fallback_open && via == VIA_OPENROUTER_FIRST && catalog->max_privacy == PRIVACY_AGGREGATOR;
    if (!fallback_first && is_open(catalog, routes.vendor))
        return take_route(catalog, name, routes.alias, routes.vendor, err);
    if (fallback_open)
        return take_route(catalog, name, routes.alias, routes.fallback, err);
    const char *last_route = via == VIA_NO_ADVISOR ? NULL : through_advisor(catalog, routes.vendor);
    if (is_open(catalog, last_route))
        return take_route(catalog, name, routes.alias, last_route, err);
    const struct provider *vendor = provider_of(catalog, routes.vendor);
    return fail_null(err, vendor->advisor ? ERROR_UPSTREAM : ERROR_INVALID_INPUT,
                     "%s cannot be reached. %s%s", name, provider_lack(catalog->arena, vendor),
                     routes.fallback ? " OPENROUTER_API_KEY would serve too." : "");
}

struct panellist *panellist_resolve(struct catalog *catalog, const char *name, struct error *err)
{
    return panellist_resolve_via(catalog, name, VIA_ANY, err);
}

bool panellist_is_listed(struct catalog *catalog, const char *name)
{
    if (catalog_row(catalog, "models", name) ||
        facts_alias_of(js_at(catalog->settings, "models"), name) ||
        json_object_get(js_at(catalog->listed, "models"), name))
        return true;
    const struct provider *provider =
        str_starts(name, ADVISOR_PREFIX) ? NULL : provider_of(catalog, name);
    return provider && js_at(provider->row, "discover") &&
           discover_model(catalog, provider, strchr(name, '/') + 1);
}
