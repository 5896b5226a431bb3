#include "setup/switches.h"

#include "backends/agents/agents.h"
#include "base/alloc.h"
#include "catalog/config.h"
#include "os/path.h"
#include "setup/hook_files.h"

const char *const switch_names[] = {"sessions", "messages", "tasks", NULL};

struct peer_features switches_read(const json_t *settings)
{
    return peer_features(&(struct catalog){.settings = (json_t *)settings});
}

json_t *switches_overlay(struct arena *arena, const json_t *settings, const json_t *changes)
{
    json_t *copy = js_own(arena, must(json_deep_copy(settings)));
    js_merge(copy, changes);
    return copy;
}

bool switches_strand_messages(const json_t *before, const json_t *after)
{
    return switches_read(before).messages && js_true(after, "messages") &&
           !switches_read(after).messages;
}

int switches_check(const json_t *before, const json_t *after, bool wants_messages,
                   struct error *err)
{
    struct peer_features old = switches_read(before), now = switches_read(after);
    if (wants_messages && !now.messages)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "Messages need live sessions, which are off. Turn those on first, with "
                         "`consult settings sessions repo`.");
    bool widens =
        now.sessions > old.sessions || now.messages > old.messages || now.tasks > old.tasks;
    const char *sign = widens ? agents_sign_of_one() : NULL;
    if (!sign)
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "Only the user can turn on or widen sessions, messages or tasks, and this "
                     "consult was started by an agent (%s shows it). The user must do it in their "
                     "own terminal.",
                     sign);
}

static int save(struct arena *arena, const char *path, const json_t *changes, struct error *err)
{
    const struct document *config = document_open(arena, path, &edit_jsonc, err);
    const char *text = config ? config->text : NULL;
    for (const char **name = js_names(arena, changes); *name; name++)
        text = document_edit(config, text, KEYS(*name), js_at(changes, *name), err);
    return text ? document_save(config, document_encode(config, text), err) : -1;
}

static json_t *new_undecided(const struct catalog *catalog)
{
    json_t *names = must(json_array());
    if (!hook_files_have_an_agent(catalog->arena) || agents_sign_of_one())
        return names;
    for (const char *const *name = switch_names; *name; name++)
        if (!js_at(catalog->settings, *name))
            js_push(names, js_text(*name));
    return names;
}

static void report(const struct catalog *catalog, const char *path, json_t *changes, json_t *result)
{
    struct peer_features features = peer_features(catalog);
    json_t *switches = js_set(result, "switches", json_object());
    js_set_str(switches, "sessions", session_scope_names[features.sessions]);
    js_set_bool(switches, "messages", features.messages);
    js_set_bool(switches, "tasks", features.tasks);
    js_set_str(switches, "file", path_display(catalog->arena, path));
    js_set(switches, "changes", json_incref(changes));
    js_set(switches, "undecided", new_undecided(catalog));
}

int switches_set(struct catalog *catalog, const json_t *wishes, bool dry_run, json_t *result,
                 struct error *err)
{
    struct arena *arena = catalog->arena;
    const json_t *before = catalog->settings;
    json_t *changes = js_own(arena, must(json_object()));
    for (const char **name = js_names(arena, wishes); *name; name++)
        if (!json_equal(js_at(wishes, *name), js_at(before, *name)))
            js_copy(changes, wishes, *name);
    json_t *after = switches_overlay(arena, before, changes);
    if (switches_strand_messages(before, after))
        js_set_bool(changes, "messages", false);
    if (switches_check(before, after, js_true(wishes, "messages"), err) < 0)
        return -1;

    const char *path = config_path(arena, catalog->home, CONFIG_MAIN);
    int status = json_object_size(changes) && !dry_run ? USER_FILE_CHANGED : 0;
    for (int i = 0; i < DOCUMENT_ATTEMPTS && status == USER_FILE_CHANGED; i++)
        status = save(arena, path, changes, err);
    if (status != 0)
        return -1;
    js_merge(catalog->settings, changes);
    report(catalog, path, changes, result);
    return 0;
}
