/* Parameters as JSON Schema. For hosts: one type a node, items on each array, no combinators. */
#include "ops/param.h"

static json_t *typed(const char *type)
{
    return json_pack("{ss}", "type", type);
}

static json_t *object_of_strings(const char *const *keys)
{
    json_t *schema = typed("object");
    json_t *properties = js_set(schema, "properties", json_object());
    for (; *keys; keys++)
        js_set(properties, *keys, typed("string"));
    return schema;
}

static json_t *array_of(json_t *items)
{
    return json_pack("{ssso}", "type", "array", "items", items);
}

static json_t *schema_of_type(enum param_type type)
{
    switch (type) {
    case PARAM_INTEGER:
        return typed("integer");
    case PARAM_NUMBER:
        return typed("number");
    case PARAM_BOOLEAN:
        return typed("boolean");
    case PARAM_STRINGS:
    case PARAM_TEXTS:
        return array_of(typed("string"));
    case PARAM_MODELS:
        return array_of(object_of_strings((const char *[]){"model", "stance", "slug", NULL}));
    case PARAM_ATTACHMENTS:
        return array_of(object_of_strings(
            (const char *[]){"path", "label", "source", "base", "head", "repo_path", NULL}));
    case PARAM_MOVES:
        return array_of(object_of_strings((const char *[]){"documentId", "folder", NULL}));
    case PARAM_MAP:
        return object_of_strings((const char *[]){NULL});
    default:
        return typed("string");
    }
}

json_t *params_schema(const struct param *const *params, bool in_full)
{
    json_t *schema = typed("object");
    json_t *properties = js_set(schema, "properties", json_object());
    json_t *required = json_array();
    for (; *params; params++) {
        const struct param *param = *params;
        bool brief = param->is_common && !in_full;
        bool has_short_form = param->type == PARAM_MODELS || param->type == PARAM_ATTACHMENTS;
        json_t *property =
            js_set(properties, param->name,
                   schema_of_type(brief && has_short_form ? PARAM_STRINGS : param->type));
        js_set_optional(property, "description", brief ? NULL : param->hint);
        json_t *choices = param->choices ? js_set(property, "enum", json_array()) : NULL;
        for (const char *const *choice = param->choices; choice && *choice; choice++)
            js_push(choices, js_text(*choice));
        if (param->required)
            js_push(required, js_text(param->name));
    }
    if (json_array_size(required))
        json_object_set(schema, "required", required);
    json_decref(required);
    return schema;
}

static void add_bounds(json_t *property, const struct param *param)
{
    if (param->max == 0)
        return;
    if (js_at(property, "items")) {
        js_set_int(property, "minItems", (int64_t)param->min);
        js_set_int(property, "maxItems", (int64_t)param->max);
    } else {
        js_set_num(property, "minimum", param->min);
        js_set_num(property, "maximum", param->max);
    }
}

static void add_detail(json_t *property, const struct param *param)
{
    json_t *entry = js_at(property, "items");
    if (param->type == PARAM_MODELS)
        js_set(entry, "required", json_pack("[s]", "model"));
    if (param->type == PARAM_MOVES)
        js_set(entry, "required", json_pack("[ss]", "documentId", "folder"));
    if (param->type == PARAM_MODELS || param->type == PARAM_ATTACHMENTS)
        js_set(property, "items", json_pack("{s[oO]}", "anyOf", typed("string"), entry));
    if (param->type == PARAM_MAP)
        js_set(property, "additionalProperties", typed("string"));
    js_set_optional(property, "description", param->help);
    add_bounds(property, param);
}

json_t *params_schema_exact(const struct param *const *params)
{
    json_t *schema = params_schema(params, true);
    js_set_bool(schema, "additionalProperties", false);
    for (; *params; params++)
        add_detail(json_object_get(js_at(schema, "properties"), (*params)->name), *params);
    return schema;
}
