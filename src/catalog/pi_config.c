/* pi-consult's configuration: its own file, or else a key of Pi's settings. */
#include <string.h>

#include "base/str.h"
#include "catalog/config.h"
#include "catalog/pi.h"
#include "catalog/workflow.h"
#include "os/file.h"
#include "os/path.h"

#define SETTINGS_KEY "pi-consult"

struct layer {
    const char *path;
    const char *under;   /* the key that holds it, or NULL for the whole file */
    const json_t *value; /* NULL if it is not there */
};

static bool refuse(struct config_fault *fault, const char *key, const char *member,
                   const char *message)
{
    *fault = (struct config_fault){{key, member}, message};
    return false;
}

/* An alias's value is the id, or an object that has only that, as `model`. */
static const char *id_of(const json_t *value)
{
    return json_object_size(value) == 1 ? js_str(value, "model") : json_string_value(value);
}

static bool is_model_id(const char *id)
{
    const char *slash = id ? strchr(id, '/') : NULL;
    return slash && slash != id && slash[1];
}

static bool check_aliases(struct arena *arena, const json_t *models, struct config_fault *fault)
{
    if (models && !json_is_object(models))
        return refuse(fault, "models", NULL, "models must be an object, in braces.");
    if (json_object_size(models) > PI_ALIAS_LIMIT)
        return refuse(fault, "models", NULL,
                      arena_printf(arena,
                                   "models has %zu aliases, and the limit is %d. Remove some.",
                                   json_object_size(models), PI_ALIAS_LIMIT));
    const char *alias;
    json_t *id;
    json_object_foreach ((json_t *)models, alias, id)
        if (!json_is_null(id) && !is_model_id(id_of(id)))
            return refuse(fault, "models", alias,
                          arena_printf(arena,
                                       "models.%s must be a string of the form provider/id, or an "
                                       "object with only that, as \"model\".",
                                       str_excerpt(arena, alias, 60)));
    return true;
}

static bool check(const struct catalog *catalog, const json_t *value, struct config_fault *fault)
{
    static const char *const sections[] = {"models", "workflows", NULL};
    struct arena *arena = catalog->arena;
    if (!json_is_object(value))
        return refuse(fault, NULL, NULL,
                      "pi-consult's configuration must be an object with models and workflows.");
    for (const char **key = js_names(arena, value); *key; key++)
        if (str_index(sections, *key) < 0)
            return refuse(fault, *key, NULL,
                          arena_printf(arena,
                                       "\"%s\" is no part of pi-consult's configuration.%s It has "
                                       "only models and workflows.",
                                       str_excerpt(arena, *key, 60),
                                       str_suggest(arena, *key, sections)));
    return check_aliases(arena, js_at(value, "models"), fault) &&
           workflows_check(arena, js_at(value, "workflows"), js_at(catalog->settings, "workflows"),
                           fault);
}

static int add_layer(struct catalog *catalog, const struct layer *layer, struct error *err)
{
    struct config_fault fault = {0};
    if (!check(catalog, layer->value, &fault))
        return fail_with(err, ERROR_INVALID_INPUT, "%s: %s",
                         config_place(catalog->arena, layer->path, layer->under, fault.keys),
                         fault.message);
    const char *alias;
    json_t *value;
    json_object_foreach (js_at(layer->value, "models"), alias, value) {
        if (json_is_null(value))
            json_object_del(catalog->pi_aliases, alias);
        else
            js_set_str(catalog->pi_aliases, alias, id_of(value));
    }
    workflows_add(catalog, js_at(layer->value, "workflows"), layer->path, layer->under);
    return 0;
}

static int read_layer(struct arena *arena, struct layer *layer, struct error *err)
{
    if (!layer->path || !file_exists(layer->path))
        return 0;
    const json_t *file = config_parse(arena, layer->path, err);
    if (!file)
        return -1;
    if (layer->under && !json_is_object(file))
        return fail_with(err, ERROR_INVALID_INPUT, "%s must hold an object, in braces. Mend it.",
                         path_display(arena, layer->path));
    layer->value = layer->under ? json_object_get(file, layer->under) : file;
    return 0;
}

int pi_configure(struct catalog *catalog, const struct pi *pi, struct error *err)
{
    struct arena *arena = catalog->arena;
    catalog->pi = pi;
    catalog->pi_aliases = js_own(arena, json_object());
    bool trusted = js_true(pi->facts, "project_trusted");
    struct layer layers[] = {
        {js_str(pi->facts, "own_file"), NULL, NULL},
        {js_str(pi->facts, "global_settings"), SETTINGS_KEY, NULL},
        {trusted ? js_str(pi->facts, "project_settings") : NULL, SETTINGS_KEY, NULL},
    };
    for (struct layer *layer = layers; layer < layers + COUNT(layers); layer++) {
        if (read_layer(arena, layer, err) < 0)
            return -1;
        if (layer->value && layer->under && layers[0].value)
            return fail_with(err, ERROR_INVALID_INPUT,
                             "pi-consult is configured both in %s and under \"" SETTINGS_KEY
                             "\" in %s. Keep one, and remove the other.",
                             path_display(arena, layers[0].path), path_display(arena, layer->path));
        if (layer->value && add_layer(catalog, layer, err) < 0)
            return -1;
    }
    return 0;
}

bool pi_owns_workflow(const struct catalog *catalog, const char *name)
{
    const char *file = workflow_file(catalog, name);
    const json_t *facts = catalog->pi ? catalog->pi->facts : NULL;
    return file && (str_eq(file, js_str(facts, "own_file")) ||
                    str_eq(file, js_str(facts, "global_settings")) ||
                    str_eq(file, js_str(facts, "project_settings")));
}
