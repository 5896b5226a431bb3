#include "ops/param.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/str.h"

static const char *const expectations[] = {
    [PARAM_STRING] = "a string",
    [PARAM_INTEGER] = "a whole number",
    [PARAM_NUMBER] = "a number",
    [PARAM_BOOLEAN] = "true or false",
    [PARAM_STRINGS] = "a list of strings",
    [PARAM_TEXTS] = "a list of strings",
    [PARAM_MODELS] = "a list of names, or of objects with a model and perhaps a stance and a slug",
    [PARAM_ATTACHMENTS] = "a list of paths, or of objects with a path or a source",
    [PARAM_ID] = "an id",
    [PARAM_MOVES] = "a list of objects with a documentId and a folder",
    [PARAM_MAP] = "an object whose values are strings",
};

static json_t *list_from_text(struct arena *arena, const struct param *param, const char *text)
{
    json_t *list = js_own(arena, json_array());
    if (param->type == PARAM_ATTACHMENTS || param->type == PARAM_TEXTS)
        js_push(list, js_text(text));
    else
        for (const char **name = str_split(arena, text, ','); *name; name++)
            js_push(list, js_text(*name));
    return list;
}

/* A value may be a sentence, so a piece with no `=` belongs to the value before it. */
static json_t *map_from_text(struct arena *arena, const char *text)
{
    json_t *map = js_own(arena, json_object());
    const char *key = NULL, *value = NULL;
    for (const char **piece = str_split(arena, text, ','); *piece; piece++) {
        const char *equals = strchr(*piece, '=');
        if (!equals && !key)
            return NULL;
        if (equals)
            key = str_trim(arena, arena_strndup(arena, *piece, (size_t)(equals - *piece)));
        value = equals ? str_trim(arena, equals + 1) : arena_printf(arena, "%s, %s", value, *piece);
        js_set_str(map, key, value);
    }
    return map;
}

/* Hosts and shells send numbers, flags and lists as strings. NULL if the text is none of them. */
static json_t *from_text(struct arena *arena, const struct param *param, const char *text)
{
    double number;
    if (param->type == PARAM_INTEGER || param->type == PARAM_NUMBER)
        return str_to_number(text, &number) ? js_own(arena, json_real(number)) : NULL;
    if (param->type == PARAM_BOOLEAN) {
        bool yes = !strcasecmp(text, "true") || !strcmp(text, "1");
        return yes || !strcasecmp(text, "false") || !strcmp(text, "0") ? json_boolean(yes) : NULL;
    }
    json_t *parsed = js_read(arena, text);
    if (json_is_array(parsed) || json_is_object(parsed))
        return parsed;
    return param->type == PARAM_MAP ? map_from_text(arena, text)
                                    : list_from_text(arena, param, text);
}

static bool is_model_entry(const json_t *entry)
{
    static const char *const keys[] = {"model", "stance", "slug", NULL};
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)entry, key, value)
        if (str_index(keys, key) < 0 || !(json_is_string(value) || json_is_null(value)))
            return false;
    return js_str(entry, "model") != NULL;
}

static bool is_list(const json_t *value, enum param_type type)
{
    js_each (item, value) {
        bool fine = json_is_string(item) || (type == PARAM_MODELS && is_model_entry(item)) ||
                    ((type == PARAM_ATTACHMENTS || type == PARAM_MOVES) && json_is_object(item));
        if (!fine)
            return false;
    }
    return json_is_array(value);
}

static bool has_type(const json_t *value, enum param_type type)
{
    const char *key;
    json_t *member;
    switch (type) {
    case PARAM_STRING:
        return json_is_string(value);
    case PARAM_ID:
        return json_is_string(value) || json_is_number(value);
    case PARAM_INTEGER:
        return json_is_number(value) && json_number_value(value) == floor(json_number_value(value));
    case PARAM_NUMBER:
        return json_is_number(value);
    case PARAM_BOOLEAN:
        return json_is_boolean(value);
    case PARAM_MAP:
        json_object_foreach ((json_t *)value, key, member)
            if (!json_is_string(member))
                return false;
        return json_is_object(value);
    default:
        return is_list(value, type);
    }
}

static int check_range(struct arena *arena, const struct param *param, const json_t *value,
                       struct error *err)
{
    const char *text = json_string_value(value);
    if (param->choices && str_index(param->choices, text) < 0)
        return fail_with(err, ERROR_INVALID_INPUT, "%s cannot be \"%s\".%s Use one of %s.",
                         param->name, str_excerpt(arena, text, 60),
                         str_suggest(arena, text, param->choices),
                         str_join(arena, param->choices, ", "));
    double size = json_is_array(value) ? (double)json_array_size(value) : json_number_value(value);
    if (text || param->max == 0 || (size >= param->min && size <= param->max))
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT, "%s must %s %.15g to %.15g%s, not %.15g.",
                     param->name, json_is_array(value) ? "have" : "be from", param->min, param->max,
                     json_is_array(value) ? " entries" : "", size);
}

static int take(struct arena *arena, const struct param *param, const json_t *given, json_t *clean,
                struct error *err)
{
    const char *text = json_string_value(given);
    /* Some models fill in every argument, with an empty string for those they do not mean. */
    if (!given || json_is_null(given) || (text && str_blank(text))) {
        if (!param->required)
            return 0;
        return fail_with(err, ERROR_INVALID_INPUT, "%s is %s, and is required. Give %s.",
                         param->name, text ? "empty" : "missing", expectations[param->type]);
    }
    bool is_text = param->type == PARAM_STRING || param->type == PARAM_ID;
    json_t *value = text && !is_text ? from_text(arena, param, text) : (json_t *)given;
    if (json_is_object(value) && (param->type == PARAM_MODELS || param->type == PARAM_ATTACHMENTS))
        value = js_own(arena, json_pack("[O]", value));
    if (!value || !has_type(value, param->type))
        return fail_with(err, ERROR_INVALID_INPUT, "%s must be %s, not %s.", param->name,
                         expectations[param->type],
                         param->is_secret ? "what was given"
                                          : str_excerpt(arena, js_dump(arena, given), 120));
    if (check_range(arena, param, value, err) < 0)
        return -1;
    js_set(clean, param->name, json_deep_copy(value));
    return 0;
}

static int refuse_unknown(struct arena *arena, const struct param *const *params,
                          const json_t *args, struct error *err)
{
    json_t *list = js_own(arena, json_array());
    for (; *params; params++)
        js_push(list, js_text((*params)->name));
    const char **names = js_names(arena, list);
    for (const char **key = js_names(arena, args); *key; key++)
        if (str_index(names, *key) < 0)
            return fail_with(
                err, ERROR_INVALID_INPUT, "There is no argument called \"%s\".%s %s%s.",
                str_excerpt(arena, *key, 60), str_suggest(arena, *key, names),
                *names ? "The arguments are " : "This takes none", str_join(arena, names, ", "));
    return 0;
}

json_t *params_check(struct arena *arena, const struct param *const *params, const json_t *args,
                     struct error *err)
{
    if (args && !json_is_null(args) && !json_is_object(args))
        return fail_null(err, ERROR_INVALID_INPUT,
                         "The arguments must be a JSON object, such as {\"prompt\": \"...\"}.");
    if (refuse_unknown(arena, params, args, err) < 0)
        return NULL;
    json_t *clean = js_own(arena, json_object());
    for (; *params; params++)
        if (take(arena, *params, json_object_get(args, (*params)->name), clean, err) < 0)
            return NULL;
    return clean;
}
