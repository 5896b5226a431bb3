#include "ops/setting.h"

#include <string.h>

#include "base/alloc.h"
#include "base/edit.h"
#include "base/str.h"
#include "catalog/config_check.h"
#include "ops/toolset.h"
#include "os/path.h"

#define MOST_KEYS (COUNT(((struct config_fault){0}).keys) - 1)

const char *const setting_sections[] = {"providers", "models", "tiers", NULL};

/* The names in a section, whether they are built in or the user's. */
static json_t *names_in(const struct setting_scene *scene, const char *section)
{
    json_t *names = js_own(scene->below->arena, must(json_object()));
    json_object_update(names, json_object_get(scene->below->settings, section));
    json_object_update(names, json_object_get(scene->config, section));
    return names;
}

static int accept_tier(const struct setting_scene *scene, json_t *value, struct error *err)
{
    struct arena *arena = scene->below->arena;
    json_t *tiers = names_in(scene, "tiers");
    js_set_bool(tiers, "auto", true);
    const char *name = json_string_value(value), **names = js_names(arena, tiers);
    if (!name || json_object_get(tiers, name))
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "There is no tier called \"%s\".%s The tiers are %s.",
                     str_excerpt(arena, name, 60), str_suggest(arena, name, names),
                     str_join(arena, names, ", "));
}

static int accept_groups(const struct setting_scene *scene, json_t *value, struct error *err)
{
    struct arena *arena = scene->below->arena;
    const char *groups = str_join(arena, js_names(arena, value), ",");
    return toolset_load(arena, scene->engine, groups, false, err) ? 0 : -1;
}

/* A server would take a relative folder from its own working directory, not from this one. */
static int accept_folders(const struct setting_scene *scene, json_t *value, struct error *err)
{
    (void)err;
    struct arena *arena = scene->below->arena;
    js_each (item, value) {
        const char *folder = json_string_value(item);
        if (*folder == '/' || *folder == '~')
            continue;
        const char *real = path_real(arena, folder);
        json_array_set_new(value, item_index,
                           js_text(real ? real : path_absolute(arena, NULL, folder)));
    }
    return 0;
}

const struct setting setting_table[] = {
    {"defaults.tier", "\"auto\"", "The panel that a question goes to", .accept = accept_tier},
    {"defaults.synthesiser", .help = "Who writes the verdict; unset, consult chooses"},
    {"defaults.synthesiser_fallbacks", "[]", "Who is tried if that fails", .is_list = true},
    {"defaults.capsule_extractor", .help = "Who sums up an answer that has no capsule"},
    {"defaults.chat_model", .help = "Who answers in a conversation; unset, the strongest"},
    {"defaults.chat_fallback_model", .help = "Who answers if that fails; unset, nobody"},
    {"defaults.max_messages", "5", .help = "How many messages a conversation may hold"},
    {"defaults.embedding_model",
     .help = "A provider/model to embed documents with; unset, MiniLM if it is installed"},
    {"defaults.effort", .help = "How hard reasoning models think: low, medium or high"},
    {"defaults.max_run_usd", "5", "The most that a run may cost; once set, no argument raises it",
     .variable = "CONSULT_MAX_RUN_USD"},
    {"defaults.max_day_usd", "50", .help = "The most that a day's runs may cost"},
    {"defaults.max_privacy_tier", "\"aggregator\"",
     .help = "How far text may travel: local, first_party or aggregator",
     .old_key = "max_privacy_tier"},
    {"trusted_roots", "[]", "The folders from which agents may attach files",
     "CONSULT_TRUSTED_REPO_ROOTS", .is_list = true, .accept = accept_folders},
    {"tools", "[\"panels\", \"agents\", \"delphi\", \"chat\", \"rag\"]",
     "The groups of tools that agents are offered", .is_list = true, .accept = accept_groups},
    {"sessions", "\"off\"", .help = "Whose live sessions agents may ask: off, repo or machine"},
    {"messages", "false", .help = "Whether agents may send messages to live sessions"},
    {"tasks", "false", .help = "Whether agents may start workers that edit files"},
    {"redact_secrets", "true", .help = "Whether diffs and attachments are screened for secrets"},
    {"review_exclude", "[]", "Paths that reviews leave out", .is_list = true},
    {0},
};

/* A copy of `base`, or a new object, with `value` at `keys`. */
static json_t *with_value(struct arena *arena, const json_t *base, const char *const *keys,
                          json_t *value)
{
    json_t *root = js_own(arena, must(base ? json_deep_copy(base) : json_object())), *holder = root;
    for (; keys[1]; keys++) {
        json_t *next = json_object_get(holder, *keys);
        holder = json_is_object(next) ? next : js_set(holder, *keys, json_object());
    }
    json_object_set(holder, *keys, value);
    return root;
}

/*
 * config_check() lets most unknown keys through, for the sake of old files. So it is shown a value
 * that nothing accepts, and a key that it knows is one for which it says what is wanted.
 */
static int check_known(const struct setting_scene *scene, const char *const *keys,
                       struct error *err)
{
    struct arena *arena = scene->below->arena;
    const char *key = str_join(arena, keys, ".");
    struct config_fault fault;
    json_t *layer = with_value(arena, NULL, keys, js_own(arena, must(json_pack("[[]]"))));
    bool at_key = !config_check(arena, layer, scene->below->settings, &fault) &&
                  str_eq(str_join(arena, fault.keys, "."), key);
    if (at_key && str_starts(fault.message + strlen(key), " must be "))
        return 0;
    if (at_key)
        return fail_with(err, ERROR_INVALID_INPUT, "%s", fault.message);
    return fail_with(err, ERROR_INVALID_INPUT,
                     "%s is not a setting. `consult settings %s` shows what there is.",
                     str_excerpt(arena, key, 200), *keys);
}

/* Names hold dots, as gpt-5.2 does: take the longest that exists, or else read past a version. */
static size_t name_length(const struct setting_scene *scene, const char *section, const char *rest)
{
    size_t longest = 0;
    for (const char **name = js_names(scene->below->arena, names_in(scene, section)); *name; name++)
        if (str_starts(rest, *name) && (rest[strlen(*name)] == '.' || !rest[strlen(*name)]))
            longest = MAX(longest, strlen(*name));
    size_t length = longest ? longest : strcspn(rest, ".");
    while (rest[length] && rest[length + 1] >= '0' && rest[length + 1] <= '9')
        length += 1 + strcspn(rest + length + 1, ".");
    return length;
}

static const char **split_path(const struct setting_scene *scene, const char *section,
                               const char *rest)
{
    struct arena *arena = scene->below->arena;
    const char **keys = arena_array(arena, MOST_KEYS + 1, sizeof *keys);
    keys[0] = section;
    for (size_t count = 1; *rest && *++rest && count < MOST_KEYS; count++) {
        size_t length = count == 1 ? name_length(scene, section, rest) : strcspn(rest, ".");
        keys[count] = arena_strndup(arena, rest, length);
        rest += length;
    }
    return keys;
}

static int refuse_key(struct arena *arena, const char *key, struct error *err)
{
    const char *names[COUNT(setting_table) + COUNT(setting_sections)] = {0}, **next = names;
    for (const struct setting *row = setting_table; row->key; row++)
        *next++ = str_replace(arena, row->key, "defaults.", "");
    memcpy(next, setting_sections, sizeof setting_sections);
    const char *word = str_replace(arena, key, "defaults.", "");
    word = arena_strndup(arena, word, strcspn(word, "."));
    return fail_with(err, ERROR_INVALID_INPUT,
                     "There is no setting called \"%s\".%s `consult settings` lists them.",
                     str_excerpt(arena, key, 60), str_suggest(arena, word, names));
}

int setting_find(const struct setting_scene *scene, const char *key, struct setting_path *path,
                 struct error *err)
{
    struct arena *arena = scene->below->arena;
    for (const struct setting *row = setting_table; row->key; row++) {
        if (str_eq(row->key, key) || str_eq(row->key, arena_printf(arena, "defaults.%s", key))) {
            *path = (struct setting_path){str_split(arena, row->key, '.'), row};
            return 0;
        }
    }
    const char *section = arena_strndup(arena, key, strcspn(key, "."));
    if (str_index(setting_sections, section) < 0 || strstr(key, ".."))
        return refuse_key(arena, key, err);
    *path = (struct setting_path){split_path(scene, section, key + strlen(section)), NULL};
    return edit_find(scene->below->settings, path->keys) ? 0 : check_known(scene, path->keys, err);
}

/* Whether every key of an object that the user typed is a setting. */
static int check_members(const struct setting_scene *scene, const char *const *keys,
                         const json_t *value, struct error *err)
{
    const char *deeper[MOST_KEYS + 2] = {0};
    size_t count = 0;
    for (; keys[count]; count++)
        deeper[count] = keys[count];
    if (count >= MOST_KEYS || str_eq(*keys, "tiers"))
        return 0;
    json_t *member;
    json_object_foreach ((json_t *)value, deeper[count], member)
        if (!edit_find(scene->below->settings, deeper) &&
            (check_known(scene, deeper, err) < 0 || check_members(scene, deeper, member, err) < 0))
            return -1;
    return 0;
}

/* The likeliest slip here would leave a key on the disk in clear. */
static int check_key_variables(struct arena *arena, const json_t *config, const char *const *keys,
                               struct error *err)
{
    if (!str_eq(keys[0], "providers") || !keys[1] || (keys[2] && !str_eq(keys[2], "api_key_env")))
        return 0;
    const char **names = js_names(arena, edit_find(config, KEYS(keys[0], keys[1], "api_key_env")));
    for (; *names; names++)
        if ((*names)[strspn(*names, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")])
            return fail_with(
                err, ERROR_INVALID_INPUT,
                "api_key_env takes a variable's name in capitals, such as LAB_KEY, and "
                "not the key. Put the key in that variable, or in .env.");
    return 0;
}

/* What the text might mean, likeliest first. */
static json_t *meanings_of(struct arena *arena, const char *text, bool is_list)
{
    json_t *meanings = js_own(arena, must(json_array())), *parsed = js_read(arena, text);
    if (!is_list || json_is_array(parsed))
        json_array_append(meanings, parsed);
    if (*text == '[' || *text == '{')
        return meanings;
    json_t *list = must(json_array());
    for (const char **item = str_split(arena, text, ','); *item; item++)
        js_push(list, js_text(*item));
    size_t place = json_array_size(meanings);
    js_push(meanings, js_text(text));
    json_array_insert_new(meanings, is_list || strchr(text, ',') ? place : place + 1, list);
    if (str_eq(text, "on") || str_eq(text, "off"))
        js_push(meanings, json_boolean(str_eq(text, "on")));
    return meanings;
}

json_t *setting_parse(const struct setting_scene *scene, const struct setting_path *path,
                      const char *text, struct error *err)
{
    struct arena *arena = scene->below->arena;
    const struct setting *row = path->row;
    const char *complaint = NULL;
    js_each (value, meanings_of(arena, text, row && row->is_list)) {
        struct config_fault fault;
        const json_t *config = with_value(arena, scene->config, path->keys, value);
        if (config_check(arena, config, scene->below->settings, &fault)) {
            bool refused = check_members(scene, path->keys, value, err) < 0 ||
                           check_key_variables(arena, config, path->keys, err) < 0 ||
                           (row && row->accept && row->accept(scene, value, err) < 0);
            return refused ? NULL : value;
        }
        /* A complaint about something else means that the value itself had the right shape. */
        if (!complaint ||
            !str_eq(str_join(arena, fault.keys, "."), str_join(arena, path->keys, ".")))
            complaint = fault.message;
        if (json_is_object(value))
            break;
    }
    return fail_null(err, ERROR_INVALID_INPUT, "%s",
                     complaint ? complaint
                               : "The value is not valid JSON. Put it in single quotes, with "
                                 "double quotes around its strings.");
}
