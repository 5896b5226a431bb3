/* Parameters as JSON Schema: one type a node, items on every array, and no combinators. */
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
