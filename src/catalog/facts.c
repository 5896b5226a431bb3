#include "catalog/facts.h"

#include <math.h>
#include <string.h>

#include "base/str.h"
#include "catalog/advisor.h"
#include "catalog/discover.h"
#include "os/path.h"

enum {
    DEFAULT_STRENGTH = 60,
    LONGEST_TIMEOUT_S = 86400,
    MOST_TOKENS = 100000000,

    /* A CLI does not say what window it has, and needs part of it for its own prompt and reading.
     */
    ADVISOR_WINDOW = 200000,
};

const char *facts_alias_of(const json_t *models, const char *id)
{
    const char *routed = str_starts(id, "openrouter/") ? id + strlen("openrouter/") : NULL;
    const char *alias;
    json_t *row;
    json_object_foreach ((json_t *)models, alias, row)
        if (str_eq(js_str(row, "model"), id) ||
            (routed && str_eq(js_str(row, "openrouter"), routed)))
            return alias;
    return NULL;
}

static const json_t *row_for(const json_t *layer, const char *alias, const char *id)
{
    const json_t *models = js_at(layer, "models");
    return json_object_get(models, alias ? alias : facts_alias_of(models, id));
}

/* Later sources win: the catalogue, then the price list, then the server, then the user. */
static json_t *gather(struct catalog *catalog, const struct provider *provider, const char *model,
                      const char *alias)
{
    struct arena *arena = catalog->arena;
    const char *id = arena_printf(arena, "%s/%s", provider->name, model);
    const char *priced_as = arena_printf(
        arena, "%s/%s", js_str_or(provider->row, "prices_from", provider->name), model);

    json_t *facts = js_own(arena, json_object());
    js_merge(facts, row_for(catalog->built_in, NULL, priced_as));
    js_merge(facts, row_for(catalog->settings, alias, id));
    js_merge(facts, json_object_get(js_at(catalog->listed, "models"), priced_as));
    if (js_at(provider->row, "discover") || json_object_get(catalog->discovered, provider->name))
        js_merge(facts, discover_model(catalog, provider, model));
    js_merge(facts, row_for(catalog->user, alias, id));
    return facts;
}

static const char *family_of(const struct catalog *catalog, const char *model)
{
    const char *name = path_name(model);
    for (const char **family = catalog_names(catalog, "families"); *family; family++)
        if (str_mentions(name, *family))
            return *family;
    size_t letters = strcspn(name, "0123456789-_:.");
    return letters ? arena_strndup(catalog->arena, name, letters) : name;
}

/* The dearest rates in the catalogue, which stand in for a price that nobody knows. */
static struct price ceiling_price(const struct catalog *catalog)
{
    double input = 0, output = 0;
    const json_t *layers[] = {catalog->built_in, catalog->settings};
    for (size_t i = 0; i < COUNT(layers); i++) {
        const char *alias;
        json_t *row;
        json_object_foreach (js_at(layers[i], "models"), alias, row) {
            input = fmax(input, js_num(row, "pricing.input_usd_per_mtok", 0));
            output = fmax(output, js_num(row, "pricing.output_usd_per_mtok", 0));
        }
    }
    return (struct price){.input = input,
                          .cached_input = input,
                          .cache_write = input,
                          .output = output,
                          .reasoning = output};
}

/* A model's own row can mark it as less private than its provider, but never as more. */
static enum privacy privacy_of(struct catalog *catalog, const struct provider *provider,
                               const char *model, const json_t *facts)
{
    int privacy =
        MAX((int)provider->privacy, str_index(privacy_names, js_str(facts, "privacy_tier")));
    if (privacy == PRIVACY_LOCAL && discover_is_cloud(catalog, provider, model))
        return PRIVACY_FIRST_PARTY;
    return (enum privacy)privacy;
}

static int64_t tokens(const json_t *facts, const char *key, int64_t fallback)
{
    int64_t count = js_int(facts, key, 0);
    return count > 0 ? MIN(count, MOST_TOKENS) : fallback;
}

/* A model's `web_search` amends its provider's, or with `false` does without. */
static void describe_search(struct arena *arena, const struct provider *provider,
                            const json_t *facts, struct panellist *who)
{
    json_t *terms = js_own(arena, json_object());
    js_merge(terms, js_at(provider->row, "web_search"));
    js_merge(terms, js_at(facts, "web_search"));
    who->search = search_terms_from_json(terms);
    who->searches = who->search.always || (js_at(provider->row, "web_search.request") &&
                                           !json_is_false(js_at(facts, "web_search")));
}

static struct panellist *describe_model(struct catalog *catalog, const struct provider *provider,
                                        const char *model, const char *alias)
{
    const json_t *facts = gather(catalog, provider, model, alias);
    double timeout_s = js_num(facts, "default_timeout_s", PANELLIST_TIMEOUT_S);
    struct panellist *who = arena_alloc(catalog->arena, sizeof *who);
    *who = (struct panellist){
        .provider = provider->name,
        .model = model,
        .id = arena_printf(catalog->arena, "%s/%s", provider->name, model),
        .family = js_str_or(facts, "family", family_of(catalog, model)),
        .privacy = privacy_of(catalog, provider, model, facts),
        .price = price_from_json(js_at(facts, "pricing")),
        .strength = (int)fmin(js_num(facts, "strength", DEFAULT_STRENGTH), 100),
        .reasons = js_true(facts, "reasoning"),
        .blind = json_is_false(js_at(facts, "vision")),
        .window = tokens(facts, "context_window", 0),
        .max_output = tokens(facts, "max_output_tokens", 0),
        .budget = tokens(facts, "default_budget_tokens", PANELLIST_BUDGET_TOKENS),
        .timeout_ms = (int64_t)(fmin(timeout_s, LONGEST_TIMEOUT_S) * 1000),
    };
    describe_search(catalog->arena, provider, facts, who);
    const char *known = facts_alias_of(js_at(catalog->settings, "models"), who->id);
    who->identity = js_str_or(catalog_row(catalog, "models", known), "model", who->id);
    if (!js_at(facts, "pricing") && who->privacy != PRIVACY_LOCAL)
        who->price = ceiling_price(catalog);
    return who;
}

/* The API model that an advisor runs on. `*guessed` is set when it is only the usual one. */
static struct panellist *model_behind(struct catalog *catalog, const struct provider *cli,
                                      const char *model, bool *guessed)
{
    const char *vendor = js_str(cli->row, "vendor"), *id = cli->advisor->priced_as;
    if (!id && *model)
        id = vendor ? arena_printf(catalog->arena, "%s/%s", vendor, model) : model;
    *guessed = !id;
    if (!id)
        id = js_str_or(catalog_row(catalog, "models", js_str(cli->row, "typical_model")), "model",
                       "");
    const char *name;
    const struct provider *provider =
        str_starts(id, ADVISOR_PREFIX) ? NULL : provider_of_id(catalog, id, &name);
    return provider ? describe_model(catalog, provider, name, NULL) : NULL;
}

static int64_t advisor_timeout_ms(const struct catalog *catalog, const char *alias)
{
    double seconds = js_num(catalog_row(catalog, "models", alias), "default_timeout_s", 0);
    if (seconds <= 0)
        str_to_number(catalog_variable(catalog, "CONSULT_TIMEOUT_SEC"), &seconds);
    return (int64_t)(fmin(seconds > 0 ? seconds : PANELLIST_TIMEOUT_S, LONGEST_TIMEOUT_S) * 1000);
}

static struct panellist *describe_advisor(struct catalog *catalog, const struct provider *cli,
                                          const char *model, const char *alias)
{
    bool guessed;
    const struct panellist *behind = model_behind(catalog, cli, model, &guessed);
    bool named = behind && *model;
    struct panellist *who = arena_alloc(catalog->arena, sizeof *who);
    *who = (struct panellist){
        .provider = cli->name,
        .model = model,
        .id = *model ? arena_printf(catalog->arena, "%s/%s", cli->name, model) : cli->name,
        .family = behind ? behind->family : js_str_or(cli->row, "family", cli->name),
        .privacy = cli->privacy,
        .price = behind ? behind->price : ceiling_price(catalog),
        .strength = named ? behind->strength
                          : (int)fmin(js_num(cli->row, "strength", DEFAULT_STRENGTH), 100),
        .reasons = true,
        .blind = true,
        .window = behind && behind->window ? MIN(behind->window, ADVISOR_WINDOW) : ADVISOR_WINDOW,
        .budget = PANELLIST_BUDGET_TOKENS,
        .timeout_ms = advisor_timeout_ms(catalog, alias),
    };
    who->identity = behind && !guessed ? behind->identity : who->id;
    who->price.known = who->price.known && !guessed;
    if (cli->advisor->access == ACCESS_SIGNED_IN)
        who->price = price_from_json(NULL);
    return who;
}

struct panellist *facts_describe(struct catalog *catalog, const struct provider *provider,
                                 const char *model, const char *alias)
{
    return (provider->advisor ? describe_advisor : describe_model)(catalog, provider, model, alias);
}
