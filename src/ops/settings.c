#include "ops/settings.h"

#include "base/alloc.h"
#include "base/str.h"
#include "catalog/config.h"
#include "catalog/config_check.h"
#include "catalog/secrets.h"
#include "net/url.h"
#include "ops/setting.h"
#include "os/path.h"
#include "setup/install.h"
#include "setup/switches.h"

/* A provider's headers may carry a token of their own, and so may its URL. */
static json_t *new_masked(struct arena *arena, const json_t *value, bool is_secret)
{
    const char *text = json_string_value(value);
    if (!is_secret && text && strpbrk(text, "@?") && url_is_valid(text))
        return js_text(url_display(arena, text));
    if (!json_is_object(value))
        return !value ? json_null() : is_secret ? json_string("***") : json_deep_copy(value);
    json_t *copy = must(json_object()), *member;
    const char *key;
    json_object_foreach ((json_t *)value, key, member)
        js_set(copy, key, new_masked(arena, member, is_secret || str_eq(key, "headers")));
    return copy;
}

static json_t *new_description(const struct catalog *catalog, const struct setting_scene *scene,
                               const struct setting_path *path)
{
    struct arena *arena = catalog->arena;
    const struct setting *row = path->row;
    const json_t *fallback =
        row ? js_read(arena, row->fallback) : edit_find(catalog->built_in, path->keys);
    const char *const *keys = path->keys, *old_keys[] = {row ? row->old_key : NULL, NULL};
    if (*old_keys && !edit_find(catalog->settings, keys))
        keys = old_keys;
    const json_t *value = edit_find(catalog->settings, keys);
    const char *source = edit_find(scene->config, keys)   ? "config.json"
                         : edit_find(catalog->user, keys) ? "models.json"
                                                          : "default";
    const char *override = row && row->variable ? catalog_variable(catalog, row->variable) : NULL;
    if (override) {
        value =
            js_read(arena, override) ? js_read(arena, override) : js_own(arena, js_text(override));
        source = row->variable;
    }
    bool is_secret = str_index(path->keys, "headers") >= 0;
    json_t *item = must(json_object());
    js_set_str(item, "key", str_join(arena, path->keys, "."));
    js_set(item, "value", new_masked(arena, value || !row ? value : fallback, is_secret));
    js_set(item, "default", new_masked(arena, fallback, is_secret));
    js_set_str(item, "source", source);
    js_set_optional(item, "help", row ? row->help : NULL);
    return item;
}

/* Every row of the table, and then what the user has under the open sections. */
static void describe_all(const struct catalog *catalog, const struct setting_scene *scene,
                         json_t *list)
{
    struct arena *arena = catalog->arena;
    for (const struct setting *row = setting_table; row->key; row++)
        js_push(list,
                new_description(catalog, scene,
                                &(struct setting_path){str_split(arena, row->key, '.'), row}));
    for (const char *const *section = setting_sections; *section; section++) {
        for (const char **name = js_names(arena, js_at(catalog->user, *section)); *name; name++) {
            struct setting_path path = {(const char *[]){*section, *name, NULL}, NULL};
            js_push(list, new_description(catalog, scene, &path));
        }
    }
}

static struct document *open_scene(struct op_call *call, struct setting_scene *scene,
                                   struct error *err)
{
    struct arena *arena = call->site.arena;
    const char *home = engine_home(call->site.engine);
    struct catalog *below = catalog_built_in(arena, home);
    const json_t *models = config_read(arena, home, CONFIG_MODELS, below->settings, err);
    if (!models)
        return NULL;
    js_merge(below->settings, models);
    struct document *config =
        document_open(arena, path_join(arena, home, "config.json"), &edit_jsonc, err);
    *scene = (struct setting_scene){call->site.engine, below, config ? config->root : NULL};
    return config;
}

/* A key that is no setting can still be taken out of the file, where it may be the fault. */
static int find_path(const struct op_call *call, const struct setting_scene *scene,
                     struct setting_path *path, struct error *err)
{
    const char *key = js_str(call->args, "key");
    const char **keys = str_split(call->site.arena, key, '.');
    bool is_stray = js_true(call->args, "unset") && *keys && edit_find(scene->config, keys);
    if (!is_stray)
        return setting_find(scene, key, path, err);
    if (setting_find(scene, key, path, err) < 0 || !edit_find(scene->config, path->keys))
        *path = (struct setting_path){keys, NULL};
    return 0;
}

static bool has_tier(const json_t *settings, const char *name)
{
    return name && json_object_get(js_at(settings, "tiers"), name);
}

static int check_removal(const struct setting_scene *scene, const char *text, struct error *err)
{
    struct arena *arena = scene->below->arena;
    const json_t *below = scene->below->settings, *after = edit_read(arena, &edit_jsonc, text, err);
    const char *tier = js_str(after, "defaults.tier");
    if (has_tier(scene->config, tier) && !has_tier(after, tier) && !has_tier(below, tier))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s is the default tier. Choose another default first.", tier);
    struct config_fault fault;
    if (!config_check(arena, scene->config, below, &fault) ||
        config_check(arena, after, below, &fault))
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT, "%s cannot do without that. Unset the whole of it.",
                     str_join(arena, fault.keys, "."));
}

/* The text to save, or NULL if the change to sessions, messages or tasks is refused. */
static const char *guard_switches(const struct setting_scene *scene, const struct document *config,
                                  const char *text, bool wants_messages, struct error *err)
{
    struct arena *arena = config->arena;
    const json_t *below = scene->below->settings;
    const json_t *before = switches_overlay(arena, below, scene->config);
    const json_t *after = switches_overlay(arena, below, edit_read(arena, &edit_jsonc, text, err));
    if (switches_check(before, after, wants_messages, err) < 0)
        return NULL;
    return switches_strand_messages(before, after)
               ? document_edit(config, text, KEYS("messages"), json_false(), err)
               : text;
}

static int change(struct op_call *call, struct setting_path *path, json_t *result,
                  struct error *err)
{
    struct setting_scene scene;
    const struct document *config = open_scene(call, &scene, err);
    if (!config || find_path(call, &scene, path, err) < 0)
        return -1;
    const char *typed = js_str(call->args, "value");
    const json_t *value = typed ? setting_parse(&scene, path, typed, err) : NULL;
    if (typed && !value)
        return -1;
    const char *text = document_edit(config, config->text, path->keys, value, err);
    /* Left in the file, the old name would go on applying. */
    const char *old_key = path->row ? path->row->old_key : NULL;
    if (old_key && json_object_get(scene.config, old_key))
        text = document_edit(config, text, KEYS(old_key), NULL, err);
    if (!text || (!typed && check_removal(&scene, text, err) < 0))
        return -1;
    bool wants_messages = str_eq(*path->keys, "messages") && json_is_true(value);
    if (!(text = guard_switches(&scene, config, text, wants_messages, err)))
        return -1;
    bool changed = !str_eq(text, config->text);
    js_set_bool(result, "changed", changed);
    return changed ? document_save(config, document_encode(config, text), err) : 0;
}

static int show(struct op_call *call, const struct setting_path *changed, json_t *result,
                struct error *err)
{
    struct setting_scene scene;
    const struct document *config = open_scene(call, &scene, err);
    struct catalog *catalog = config ? op_catalog(call, err) : NULL;
    if (!catalog) {
        if (js_true(result, "changed"))
            error_prefix(err, "That is done, but there is another fault. ");
        return -1;
    }
    const char *key = js_str(call->args, "key");
    struct setting_path path = *changed;
    if (key && !path.keys && setting_find(&scene, key, &path, err) < 0)
        return -1;
    js_set_str(result, "file", config->name);
    json_t *list = js_set(result, "settings", json_array());
    if (key)
        js_push(list, new_description(catalog, &scene, &path));
    else
        describe_all(catalog, &scene, list);
    struct secrets secrets = secrets_collect(catalog);
    secrets_scrub_json(&secrets, catalog->arena, list);
    return 0;
}

static int change_under_lock(struct op_call *call, struct setting_path *path, json_t *result,
                             struct error *err)
{
    struct arena *hold = arena_new();
    int status =
        document_lock(hold, engine_home(call->site.engine), err) < 0 ? -1 : USER_FILE_CHANGED;
    for (int i = 0; i < DOCUMENT_ATTEMPTS && status == USER_FILE_CHANGED; i++)
        status = change(call, path, result, err);
    arena_free(hold);
    return status == 0 ? 0 : -1;
}

static int follow_with_hooks(struct op_call *call, json_t *result, struct error *err)
{
    json_t *outcome = js_own(call->site.arena, json_object());
    if (install_hooks(call->site.catalog, outcome, err) < 0) {
        error_prefix(err, "The setting is saved, but the hook files are as they were. ");
        return -1;
    }
    for (const char *const *key = KEYS("hooks", "complete", "restart"); *key; key++)
        js_copy(result, outcome, *key);
    return 0;
}

int settings_run(struct op_call *call, json_t *result, struct error *err)
{
    bool sets = js_str(call->args, "value") != NULL, unsets = js_true(call->args, "unset");
    if ((sets && unsets) || ((sets || unsets) && !js_str(call->args, "key")))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "Write `consult settings KEY VALUE` or `consult settings KEY --unset`.");
    struct setting_path path = {0};
    if (((sets || unsets) && change_under_lock(call, &path, result, err) < 0) ||
        show(call, &path, result, err) < 0)
        return -1;
    bool bears_on_hooks = path.keys && str_index(KEYS("sessions", "messages"), *path.keys) >= 0;
    return bears_on_hooks ? follow_with_hooks(call, result, err) : 0;
}
