#include "ops/models.h"

#include "backends/agents/agents.h"
#include "base/str.h"
#include "catalog/available.h"
#include "catalog/discover.h"
#include "catalog/panel.h"
#include "catalog/refresh.h"
#include "engine/budget.h"
#include "methods/answers.h"
#include "methods/synthesis.h"
#include "net/url.h"

/* A tier's typical cost is that of a question of about a page. */
enum {
    SAMPLE_QUESTION_BYTES = 2000
};

static bool is_built_in(const struct catalog *catalog, const char *section, const char *name)
{
    return json_object_get(js_at(catalog->built_in, section), name) != NULL;
}

static json_t *describe_provider(struct catalog *catalog, const struct provider *provider)
{
    struct arena *arena = catalog->arena;
    const char *note = provider_lack(arena, provider);
    if (!note && provider->privacy > catalog->max_privacy)
        note = "It is beyond max_privacy_tier.";
    /* Only servers that the search for models has already asked are looked at. */
    if (!note && js_at(provider->row, "discover") &&
        !(json_object_get(catalog->discovered, provider->name) &&
          json_object_size(discover_models(catalog, provider))))
        note = arena_printf(arena, "No model was found there. Start the server, or set %s.",
                            js_str_or(provider->row, "base_url_env", "its base_url"));

    json_t *entry = json_object();
    js_set_str(entry, "name", provider->name);
    js_set_bool(entry, "usable", !note);
    js_set_bool(entry, "built_in", is_built_in(catalog, "providers", provider->name));
    js_set_str(entry, "privacy_tier", privacy_names[provider->privacy]);
    js_set_str(entry, "base_url",
               provider->base_url ? url_display(arena, provider->base_url) : NULL);
    js_set_str(entry, "key_variable", provider->key_name);
    js_set_str(entry, "key_source", provider->key_from);
    js_set_str(entry, "note", note);
    return entry;
}

static json_t *describe_model(struct catalog *catalog, const char *name)
{
    struct error err;
    const struct panellist *who = panellist_resolve(catalog, name, &err);
    const json_t *row = catalog_row(catalog, "models", name);
    struct price price = who ? who->price : price_from_json(js_at(row, "pricing"));
    bool priced = who ? price.known : js_at(row, "pricing") != NULL;
    int64_t window = who ? who->window : js_int(row, "context_window", 0);

    json_t *entry = json_object();
    js_set_str(entry, "name", name);
    js_set_bool(entry, "usable", who);
    js_set_str(entry, "model_id", who ? who->id : js_str(row, "model"));
    js_set_str(entry, "privacy_tier", who ? privacy_names[who->privacy] : NULL);
    js_set(entry, "input_usd_per_mtok", priced ? json_real(price.input) : json_null());
    js_set(entry, "output_usd_per_mtok", priced ? json_real(price.output) : json_null());
    js_set(entry, "context_window", window ? json_integer(window) : json_null());
    js_set_str(entry, "note", who ? NULL : err.message);
    return entry;
}

/* The same sum that a dry run of consult would give. */
static int add_typical_cost(struct catalog *catalog, const struct panel *panel, json_t *entry,
                            struct error *err)
{
    struct arena *arena = catalog->arena;
    json_t *inputs = js_own(arena, json_pack("{sssoso}", "capsule_kind", "decision", "panel",
                                             panel_to_json(panel), "prompt",
                                             json_sprintf("%*s", SAMPLE_QUESTION_BYTES, "")));
    if (synthesis_resolve(&(struct setup){.arena = arena, .catalog = catalog}, panel, NULL, NULL,
                          inputs, err) < 0)
        return -1;
    size_t count;
    struct request *requests = answers_requests(arena, inputs, 1, &count);
    if (count > 1) {
        requests[count] = synthesis_forecast(arena, inputs, count);
        count++;
    }
    money total = 0;
    bool known = true;
    for (size_t i = 0; i < count; i++) {
        total += budget_typical(&requests[i]);
        known = known && requests[i].who->price.known;
    }
    js_set_num(entry, "typical_usd", money_to_usd(total));
    js_set_bool(entry, "cost_known", known);
    return 0;
}

static json_t *describe_tier(struct catalog *catalog, const char *name)
{
    struct error err;
    const struct panel *panel =
        panel_seat(catalog, js_own(catalog->arena, json_pack("{ss}", "tier", name)), &err);
    json_t *entry = json_pack("{sss[]s[]snsb}", "name", name, "members", "left_out", "typical_usd",
                              "cost_known", false);
    js_set_bool(entry, "built_in", is_built_in(catalog, "tiers", name));
    json_object_set(entry, "definition", json_object_get(js_at(catalog->settings, "tiers"), name));
    if (!panel) {
        js_set_str(entry, "note", "None of its members can be asked.");
        return entry;
    }
    for (size_t i = 0; i < panel->count; i++)
        js_push(js_at(entry, "members"), js_text(panel->members[i]->name));
    js_each (note, panel->left_out)
        js_push(js_at(entry, "left_out"), js_text(js_str(note, "name")));
    js_set_str(entry, "note",
               add_typical_cost(catalog, panel, entry, &err) < 0 ? err.message : NULL);
    return entry;
}

int models_list(struct op_call *call, json_t *result, struct error *err)
{
    struct catalog *catalog = op_catalog(call, err);
    if (!catalog)
        return -1;
    struct candidates usable = available_all(catalog);
    json_t *seated = js_set(result, "auto", json_array());
    js_set_str(result, "default_tier", js_str_or(catalog->settings, "defaults.tier", "auto"));
    js_set_str(result, "prices_as_of",
               js_str_or(catalog->listed, "as_of", js_str(catalog->built_in, "as_of")));

    json_t *providers = js_set(result, "providers", json_array());
    for (const char **name = catalog_names(catalog, "providers"); *name; name++)
        js_push(providers, describe_provider(catalog, provider_find(catalog, *name)));

    json_t *models = js_set(result, "models", json_array());
    for (const char **name = catalog_names(catalog, "models"); *name; name++)
        js_push(models, describe_model(catalog, *name));
    for (size_t i = 0; i < usable.count; i++)
        if (!catalog_row(catalog, "models", usable.list[i]->name))
            js_push(models, describe_model(catalog, usable.list[i]->name));

    json_t *tiers = js_set(result, "tiers", json_array());
    for (const char **name = panel_tier_names(catalog); *name; name++)
        js_push(tiers, describe_tier(catalog, *name));
    json_array_extend(seated, js_at(tiers, "0.members"));
    if (!usable.count)
        js_set(result, "notice",
               json_sprintf("There is no panellist to ask yet. %s", available_remedy(catalog)));
    return 0;
}

int models_list_agents(struct op_call *call, json_t *result, struct error *err)
{
    struct catalog *catalog = op_catalog(call, err);
    if (!catalog)
        return -1;
    json_t *agents = js_set(result, "agents", json_array());
    for (const char **name = catalog_names(catalog, "agents"); *name; name++) {
        const struct advisor *advisor = advisor_find(catalog, *name, NULL);
        if (!advisor)
            continue;
        bool usable = advisor->access != ACCESS_NONE;
        json_t *entry = js_push(agents, json_object());
        js_set_str(entry, "agent", *name);
        js_set_bool(entry, "installed", advisor->program);
        js_set_str(entry, "version", advisor->version);
        js_set_bool(entry, "usable", usable);
        js_set_bool(entry, "signed_in", advisor->access == ACCESS_SIGNED_IN);
        if (advisor->program && advisor->access != ACCESS_SIGNED_IN)
            js_set_str(entry, "sign_in", agents_sign_in(advisor));
        js_set_str(entry, "note", advisor_describe_access(advisor));
        js_set(entry, "models", usable ? agents_models(advisor) : json_array());
    }
    return 0;
}

int models_refresh(struct op_call *call, json_t *result, struct error *err)
{
    struct catalog *catalog = op_catalog(call, err);
    return catalog ? refresh_models(catalog, js_str(call->args, "from"), result, err) : -1;
}
