/* The models that Pi calls. Its configuration is read in pi_config.c. */
#include "catalog/pi.h"

#include <string.h>

#include "base/str.h"

enum {
    CONCURRENCY = 64
};

const struct provider *pi_provider(struct catalog *catalog, const char *name)
{
    /* Where Pi sends a call cannot be seen from here, so none is trusted to stay on this machine.
     */
    const json_t *namesake =
        json_object_get(js_at(catalog->built_in, "providers"), name + strlen(PI_PREFIX));
    bool is_vendor = str_eq(js_str(namesake, "privacy_tier"), privacy_names[PRIVACY_FIRST_PARTY]);
    struct provider *provider = arena_alloc(catalog->arena, sizeof *provider);
    *provider = (struct provider){
        .name = name,
        .privacy = is_vendor ? PRIVACY_FIRST_PARTY : PRIVACY_AGGREGATOR,
        .concurrency = CONCURRENCY,
        .is_hosted = true,
        .link = catalog->pi ? catalog->pi->link : NULL,
    };
    return provider;
}

struct panellist *pi_panellist(struct catalog *catalog, const char *name, const char *id,
                               struct error *err)
{
    struct arena *arena = catalog->arena;
    const json_t *models = js_at(catalog->pi->facts, "models"), *row = json_object_get(models, id);
    const char *whole_id = arena_printf(arena, PI_PREFIX "%s", id), *model;
    const struct provider *provider = provider_of_id(catalog, whole_id, &model);
    if (!row || !provider)
        return fail_null(err, ERROR_UNKNOWN_MODEL,
                         "%s is %s, which Pi does not have or is not signed in to.%s Use /login, "
                         "or choose one that /model lists.",
                         name, str_excerpt(arena, id, 200),
                         str_suggest(arena, id, js_names(arena, models)));
    if (provider->privacy > catalog->max_privacy)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "%s would go through Pi to %s, which counts as %s, and max_privacy_tier "
                         "is %s. Choose another model, or raise the limit.",
                         name, id, privacy_names[provider->privacy],
                         privacy_names[catalog->max_privacy]);
    struct panellist *who = arena_alloc(arena, sizeof *who);
    *who = (struct panellist){
        .name = name,
        .provider = provider->name,
        .model = model,
        .id = whole_id,
        .identity = id,
        .family = model,
        .privacy = provider->privacy,
        .price = price_from_json(js_at(row, "pricing")),
        .reasons = js_true(row, "reasoning"),
        .window = MAX(js_int(row, "context_window", 0), 0),
        .max_output = MAX(js_int(row, "max_output_tokens", 0), 0),
        .budget = PANELLIST_BUDGET_TOKENS,
        .timeout_ms = PANELLIST_TIMEOUT_S * INT64_C(1000),
    };
    return who;
}
