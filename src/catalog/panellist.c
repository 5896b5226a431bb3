/* A panellist as a run stores it. Old runs are read with this, so keys are only ever added. */
#include "catalog/panellist.h"

#include "base/str.h"
#include "catalog/advisor.h"

bool panellist_is_advisor(const struct panellist *who)
{
    return str_starts(who->provider, ADVISOR_PREFIX);
}

json_t *panellist_to_json(const struct panellist *who)
{
    json_t *json = json_object();
    js_set_str(json, "name", who->name);
    js_set_str(json, "slug", who->slug);
    js_set_str(json, "model_id", who->id);
    js_set_str(json, "provider", who->provider);
    js_set_str(json, "model", who->model);
    js_set_str(json, "identity", who->identity);
    js_set_str(json, "family", who->family);
    js_set_optional(json, "stance", who->stance);
    js_set_optional(json, "brief", who->brief);
    js_set_str(json, "privacy_tier", privacy_names[who->privacy]);
    js_set(json, "pricing", price_to_json(&who->price));
    js_set_int(json, "strength", who->strength);
    js_set_bool(json, "reasoning", who->reasons);
    if (who->blind)
        js_set_bool(json, "vision", false);
    if (who->searches)
        js_set(json, "web_search", search_terms_to_json(&who->search));
    js_set_int(json, "context_window", who->window);
    js_set_int(json, "max_output_tokens", who->max_output);
    js_set_int(json, "budget_tokens", who->budget);
    js_set_int(json, "timeout_ms", who->timeout_ms);
    return json;
}

struct panellist *panellist_from_json(struct arena *arena, const json_t *json)
{
    int privacy = str_index(privacy_names, js_str(json, "privacy_tier"));
    struct panellist *who = arena_alloc(arena, sizeof *who);
    *who = (struct panellist){
        .name = js_str_or(json, "name", ""),
        .slug = js_str_or(json, "slug", ""),
        .id = js_str_or(json, "model_id", ""),
        .provider = js_str_or(json, "provider", ""),
        .model = js_str_or(json, "model", ""),
        .identity = js_str_or(json, "identity", ""),
        .family = js_str_or(json, "family", ""),
        .stance = js_str(json, "stance"),
        .brief = js_str(json, "brief"),
        .privacy = privacy < 0 ? PRIVACY_AGGREGATOR : (enum privacy)privacy,
        .price = price_from_json(js_at(json, "pricing")),
        .strength = (int)js_int(json, "strength", 0),
        .reasons = js_true(json, "reasoning"),
        .searches = js_at(json, "web_search") != NULL,
        .search = search_terms_from_json(js_at(json, "web_search")),
        .blind = json_is_false(js_at(json, "vision")),
        .window = js_int(json, "context_window", 0),
        .max_output = js_int(json, "max_output_tokens", 0),
        .budget = js_int(json, "budget_tokens", 0),
        .timeout_ms = js_int(json, "timeout_ms", 0),
    };
    return who;
}
