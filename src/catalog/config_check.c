#include "catalog/config_check.h"

#include <string.h>

#include "base/str.h"
#include "catalog/provider.h"
#include "catalog/workflow.h"
#include "net/url.h"

enum shape {
    ANY,
    TEXT,
    TEXTS,
    URL,
    CHOICE,
    FLAG,
    AMOUNT,
    POSITIVE,
    TIER,
    OBJECT
};

static const char *const shape_names[] = {
    [TEXT] = "a string",
    [TEXTS] = "a list of strings",
    [URL] = "a URL that starts with http:// or https://",
    [FLAG] = "true or false",
    [AMOUNT] = "a number, 0 or more, with no quotes",
    [POSITIVE] = "a number above 0, with no quotes",
    [TIER] = "a list of panellists",
    [OBJECT] = "an object, in braces",
};

/* Lists of fields end with one that has no name. The name "*" stands for any key. */
struct field {
    const char *name;
    enum shape shape;
    bool required;
    const struct field *members; /* of an OBJECT */
    const char *const *choices;  /* of a CHOICE */
};

#define FIELD(key, ...)                     \
    {                                       \
        .name = (key), .shape = __VA_ARGS__ \
    }

static const char *const wires[] = {"anthropic", "responses", "chat", "gemini", NULL};
static const char *const discoveries[] = {"ollama", "models", NULL};
static const char *const scopes[] = {"off", "repo", "machine", NULL};
static const char *const efforts[] = {"low", "medium", "high", NULL};

static const struct field any_text[] = {FIELD("*", TEXT), {0}};

static const struct field web_search[] = {
    FIELD("request", OBJECT),
    FIELD("usd_per_search", AMOUNT),
    FIELD("reserved_searches", POSITIVE),
    {0},
};

static const struct field provider[] = {
    FIELD("wire", CHOICE, .choices = wires, .required = true),
    FIELD("base_url", URL),
    FIELD("base_url_env", TEXT),
    FIELD("api_key_env", TEXTS),
    FIELD("privacy_tier", CHOICE, .choices = privacy_names),
    FIELD("concurrency", POSITIVE),
    FIELD("silence_s", POSITIVE),
    FIELD("discover", CHOICE, .choices = discoveries),
    FIELD("key_header", TEXT),
    FIELD("key_check", TEXT),
    FIELD("otel_name", TEXT),
    FIELD("headers", OBJECT, .members = any_text),
    FIELD("limit_field", TEXT),
    FIELD("effort_field", TEXT),
    FIELD("effort_names", OBJECT, .members = any_text),
    FIELD("reports_cost", FLAG),
    FIELD("prices_from", TEXT),
    FIELD("web_search", OBJECT, .members = web_search),
    {0},
};

static const struct field long_prompt[] = {
    FIELD("above_tokens", POSITIVE),
    FIELD("input_factor", POSITIVE),
    FIELD("output_factor", POSITIVE),
    {0},
};

static const struct field pricing[] = {
    FIELD("input_usd_per_mtok", AMOUNT, .required = true),
    FIELD("output_usd_per_mtok", AMOUNT, .required = true),
    FIELD("cached_input_usd_per_mtok", AMOUNT),
    FIELD("cache_write_usd_per_mtok", AMOUNT),
    FIELD("reasoning_usd_per_mtok", AMOUNT),
    FIELD("long_prompt", OBJECT, .members = long_prompt),
    {0},
};

static const struct field model[] = {
    FIELD("model", TEXT, .required = true),
    FIELD("openrouter", TEXT),
    FIELD("family", TEXT),
    FIELD("strength", AMOUNT),
    FIELD("in_auto", FLAG),
    FIELD("reasoning", FLAG),
    FIELD("vision", FLAG),
    FIELD("web_search", ANY), /* false, or an object */
    FIELD("context_window", POSITIVE),
    FIELD("max_output_tokens", POSITIVE),
    FIELD("default_budget_tokens", POSITIVE),
    FIELD("default_timeout_s", POSITIVE),
    FIELD("privacy_tier", CHOICE, .choices = privacy_names),
    FIELD("pricing", OBJECT, .members = pricing),
    FIELD("mode", ANY), /* consult-mcp-server's, and no slip for `model` */
    {0},
};

static const struct field defaults[] = {
    FIELD("tier", TEXT),
    FIELD("synthesiser", TEXT),
    FIELD("synthesiser_fallbacks", TEXTS),
    FIELD("capsule_extractor", TEXT),
    FIELD("effort", CHOICE, .choices = efforts),
    FIELD("chat_model", TEXT),
    FIELD("chat_fallback_model", TEXT),
    FIELD("max_messages", POSITIVE),
    FIELD("embedding_model", TEXT),
    FIELD("max_run_usd", AMOUNT),
    FIELD("max_day_usd", AMOUNT),
    FIELD("max_privacy_tier", CHOICE, .choices = privacy_names),
    {0},
};

static const struct field providers[] = {FIELD("*", OBJECT, .members = provider), {0}};
static const struct field models[] = {FIELD("*", OBJECT, .members = model), {0}};
static const struct field tiers[] = {FIELD("*", TIER), {0}};

static const struct field settings[] = {
    FIELD("providers", OBJECT, .members = providers),
    FIELD("models", OBJECT, .members = models),
    FIELD("tiers", OBJECT, .members = tiers),
    FIELD("stances", OBJECT, .members = any_text),
    FIELD("workflows", OBJECT),
    FIELD("defaults", OBJECT, .members = defaults),
    FIELD("max_privacy_tier", CHOICE, .choices = privacy_names),
    FIELD("trusted_roots", TEXTS),
    FIELD("tools", TEXTS),
    FIELD("sessions", CHOICE, .choices = scopes),
    FIELD("messages", FLAG),
    FIELD("tasks", FLAG),
    FIELD("redact_secrets", FLAG),
    FIELD("review_exclude", TEXTS),
    FIELD("price_list_url", URL),
    {0},
};

struct walk {
    struct arena *arena;
    struct config_fault *fault;
    size_t depth;
};

static bool refuse(struct walk *walk, const char *complaint)
{
    walk->fault->keys[walk->depth] = NULL;
    const char *path = walk->depth ? str_join(walk->arena, walk->fault->keys, ".") : "the file";
    walk->fault->message = arena_printf(walk->arena, "%s %s", path, complaint);
    return false;
}

static bool is_list_of(const json_t *value, bool objects_too)
{
    js_each (item, value)
        if (!json_is_string(item) && !(objects_too && js_str(item, "model")))
            return false;
    return json_is_array(value);
}

static bool has_shape(const json_t *value, const struct field *field)
{
    switch (field->shape) {
    case TEXT:
        return json_is_string(value);
    case TEXTS:
        return json_is_string(value) || is_list_of(value, false);
    case URL:
        return json_is_string(value) && url_is_valid(json_string_value(value));
    case CHOICE:
        return str_index(field->choices, json_string_value(value)) >= 0;
    case FLAG:
        return json_is_boolean(value);
    case AMOUNT:
        return json_is_number(value) && json_number_value(value) >= 0;
    case POSITIVE:
        return json_number_value(value) > 0;
    case TIER:
        return is_list_of(json_is_object(value) ? js_at(value, "members") : value, true);
    case OBJECT:
        return json_is_object(value);
    case ANY:
        break;
    }
    return true;
}

static const struct field *find_field(const struct field *fields, const char *key)
{
    for (; fields->name; fields++)
        if (!strcmp(fields->name, "*") || !strcmp(fields->name, key))
            return fields;
    return NULL;
}

static bool check_unknown(struct walk *walk, const struct field *fields, const char *key)
{
    if (fields == provider && !strcmp(key, "api_key"))
        return refuse(walk, "would keep a key in this file. Put the key in a variable, and give "
                            "that variable's name as api_key_env.");
    /* A cap in the wrong place would silently be no cap. */
    if (fields == settings && find_field(defaults, key) && strcmp(key, "tier"))
        return refuse(walk, "belongs inside \"defaults\". Move it there.");
    for (; fields->name; fields++)
        if (str_is_typo(key, fields->name))
            return refuse(walk, arena_printf(walk->arena, "is not a setting. Did you mean %s?",
                                             fields->name));
    return true;
}

static bool check_value(struct walk *walk, const struct field *field, const json_t *value,
                        const json_t *below)
{
    if (!has_shape(value, field)) {
        const char *wanted = field->choices ? str_join(walk->arena, field->choices, ", ")
                                            : shape_names[field->shape];
        return refuse(walk, arena_printf(walk->arena, "must be %s%s.",
                                         field->choices ? "one of " : "", wanted));
    }
    if (!field->members)
        return true;

    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member) {
        const struct field *known = find_field(field->members, key);
        walk->fault->keys[walk->depth++] = key;
        if (!known && !check_unknown(walk, field->members, key))
            return false;
        if (known && !json_is_null(member) &&
            !check_value(walk, known, member, json_object_get(below, key)))
            return false;
        walk->depth--;
    }
    for (const struct field *each = field->members; each->name; each++) {
        const json_t *given = json_object_get(value, each->name);
        if (each->required && (given ? json_is_null(given) : !json_object_get(below, each->name)))
            return refuse(walk, arena_printf(walk->arena, "has no \"%s\". Add one.", each->name));
    }
    return true;
}

bool config_check(struct arena *arena, const json_t *layer, const json_t *below,
                  struct config_fault *fault)
{
    static const struct field root = FIELD("", OBJECT, .members = settings);
    *fault = (struct config_fault){0};
    struct walk walk = {.arena = arena, .fault = fault};
    return check_value(&walk, &root, layer, below) &&
           workflows_check(arena, js_at(layer, "workflows"), js_at(below, "workflows"), fault);
}
