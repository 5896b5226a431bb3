#include "setup/entry.h"

#include <string.h>

#include "base/alloc.h"
#include "base/str.h"
#include "os/path.h"
#include "os/self.h"
#include "setup/copy.h"
#include "setup/latest.h"

#define MASK "***"
#define RANDOM_RUN 16

/* A call returns what it has after this long at most, and well before its host gives up. */
#define LONGEST_WAIT_S 900
#define WAIT_MARGIN_S 20

struct server entry_server(struct arena *arena, const char *home)
{
    const char *source = self_is_passing(arena) ? self_file(arena) : NULL;
    const char *usual = path_absolute(arena, NULL, "~/.consult/");
    bool is_usual = str_eq(path_join(arena, home, ""), usual);
    return (struct server){
        .program = source ? copy_program(arena, home) : self_path(arena, ENTRY_NAME),
        .home = is_usual ? NULL : home,
        .source = source,
        .release = latest_own_release(arena),
    };
}

const char **entry_words(struct arena *arena, const json_t *entry)
{
    /* Zed used to nest them. */
    const json_t *nested = js_at(entry, "command.path");
    const json_t *command = nested ? nested : js_at(entry, "command");
    json_t *words = js_own(arena, must(json_array()));
    if (json_is_string(command))
        json_array_append(words, (json_t *)command);
    json_array_extend(words, (json_t *)command);
    if (json_array_size(words))
        json_array_extend(words, js_at(entry, nested ? "command.args" : "args"));
    return js_names(arena, words);
}

const char *entry_target(struct arena *arena, const json_t *entry)
{
    const char **words = entry_words(arena, entry);
    const char *release = latest_release_of(words);
    return release ? release : *words;
}

static const char *env_field(const struct host *host)
{
    return host->env_field ? host->env_field : "env";
}

json_t *entry_env(const struct host *host, const json_t *entry)
{
    json_t *env = js_at(entry, js_at(entry, "command.env") ? "command.env" : env_field(host));
    return json_is_object(env) ? env : NULL;
}

static json_t *make_env(const struct host *host, json_t *entry)
{
    json_t *env = entry_env(host, entry);
    return env ? env : js_set(entry, env_field(host), json_object());
}

bool entry_is_off(const json_t *entry)
{
    return json_is_false(js_at(entry, "enabled")) || js_true(entry, "disabled");
}

static bool leads_to(struct arena *arena, const char *command, const char *program)
{
    return command && *command == '/' && program &&
           str_eq(path_real(arena, command), path_real(arena, program));
}

bool entry_is_ours(struct arena *arena, const struct server *server, const char *known,
                   const json_t *entry)
{
    const char **words = entry_words(arena, entry);
    const char *target = entry_target(arena, entry);
    if (!target)
        return false;
    return leads_to(arena, target, server->program) || str_eq(target, known) ||
           str_eq(target, server->release) ||
           (str_eq(path_name(*words), ENTRY_NAME) && str_index(words, "serve") > 0);
}

const char *entry_choose_program(struct arena *arena, const char *old, const char *program)
{
    bool is_link = !str_eq(path_real(arena, program), program);
    return !is_link && leads_to(arena, old, program) ? old : program;
}

/* Gives the host's time-out in seconds, or 0 if it has none to set. */
static double set_timeout(const struct host_timeout *timeout, json_t *entry)
{
    if (!timeout->field)
        return 0;
    if (js_num(entry, timeout->field, 0) <= 0)
        js_set_int(entry, timeout->field, timeout->seconds * timeout->per_second);
    return js_num(entry, timeout->field, 0) / timeout->per_second;
}

/* The old arguments, with a --wait that ends before the time-out. */
static json_t *new_arguments(struct arena *arena, const char *const *old, double timeout_s)
{
    json_t *args = must(json_array());
    bool has_wait = false;
    if (str_index(old, "serve") < 0)
        js_push(args, js_text("serve"));
    for (; *old; old++) {
        bool is_pair = str_eq(*old, "--wait") && old[1];
        const char *wait = is_pair                       ? old[1]
                           : str_starts(*old, "--wait=") ? strchr(*old, '=') + 1
                                                         : NULL;
        double seconds;
        if (wait && timeout_s && !(str_to_number(wait, &seconds) && seconds < timeout_s)) {
            old += is_pair;
            continue;
        }
        has_wait = has_wait || wait;
        js_push(args, js_text(*old));
    }
    if (timeout_s && !has_wait) {
        double wait = MIN(LONGEST_WAIT_S, MAX(timeout_s - WAIT_MARGIN_S, timeout_s / 2));
        js_push(args, js_text("--wait"));
        js_push(args, js_text(arena_printf(arena, "%d", (int)wait)));
    }
    return args;
}

static void add_missing(json_t *object, json_t *defaults)
{
    const char *key;
    json_t *value;
    json_object_foreach (defaults, key, value)
        add_missing(json_object_get(object, key), value);
    json_object_update_missing(object, defaults);
}

/* The words that come before consult's own arguments. */
static const char *const *new_start(struct arena *arena, const struct server *server,
                                    const char *const *old)
{
    const char **words = NULL;
    if (server->start == ENTRY_LATEST)
        words = latest_words(arena, server->release, NULL);
    else if (server->start == ENTRY_AS_BEFORE && latest_release_of(old))
        words = latest_words(arena, latest_release_of(old), *old);
    if (!words) {
        words = arena_array(arena, 2, sizeof *words);
        words[0] = entry_choose_program(arena, *old, server->program);
    }
    return words;
}

/* Sets the PATH that npx needs, and takes out one that was set for it. The user's own stays. */
static void follow_npx(struct arena *arena, const struct host *host, json_t *entry,
                       const char *const *old)
{
    const char *wanted = latest_search_path(arena, entry_words(arena, entry));
    json_t *env = entry_env(host, entry);
    if (str_eq(js_str(env, "PATH"), latest_search_path(arena, old))) {
        json_object_del(env, "PATH");
        if (!wanted && !json_object_size(env))
            json_object_del(entry, env_field(host));
    }
    if (wanted && !js_at(env, "PATH"))
        js_set_str(make_env(host, entry), "PATH", wanted);
}

json_t *entry_build(struct arena *arena, const struct host *host, const struct server *server,
                    const json_t *ours)
{
    json_t *entry = js_own(arena, must(ours ? json_deep_copy(ours) : json_object()));
    const char **old = entry_words(arena, ours);
    const char *const *start = new_start(arena, server, old);
    if (host->type && !ours)
        js_set_str(entry, "type", host->type);
    json_t *command =
        js_set(entry, "command", host->command_is_list ? json_array() : js_text(*start++));
    json_t *args = host->command_is_list ? command : js_set(entry, "args", json_array());
    for (; *start; start++)
        js_push(args, js_text(*start));
    const char **rest = old + (latest_release_of(old) ? LATEST_WORDS : *old != NULL);
    double timeout_s = set_timeout(&host->timeout, entry);
    json_array_extend(args, js_own(arena, new_arguments(arena, rest, timeout_s)));

    add_missing(entry, js_read(arena, host->extras));
    if (js_at(ours, "command.env"))
        json_object_update(make_env(host, entry), entry_env(host, ours));
    if (server->home)
        js_set_str(make_env(host, entry), "CONSULT_HOME", server->home);
    follow_npx(arena, host, entry, old);
    return entry;
}

json_t *entry_snippet(struct arena *arena, const struct server *server)
{
    static const struct host any = {.key = "mcpServers"};
    json_t *entry = entry_build(arena, &any, server, NULL);
    return js_own(arena, must(json_pack("{s{sO}}", any.key, ENTRY_NAME, entry)));
}

json_t *entry_inherit(struct arena *arena, const struct host *host, json_t *entry,
                      const json_t *other)
{
    /* Codex's list of variables to pass through, and the editors' file of them. */
    static const char *const sources[] = {"env_vars", "envFile"};
    for (size_t i = 0; i < COUNT(sources); i++)
        if (!js_at(entry, sources[i]))
            js_copy(entry, other, sources[i]);

    json_t *clashes = js_own(arena, must(json_array())), *value;
    const char *name;
    json_object_foreach (entry_env(host, other), name, value) {
        const json_t *own = json_object_get(make_env(host, entry), name);
        if (!own)
            json_object_set(make_env(host, entry), name, value);
        else if (!json_equal(own, value))
            js_push(clashes, js_text(name));
    }
    return clashes;
}

static json_t *mask_strings(const json_t *value)
{
    json_t *copy = must(json_is_string(value) ? json_string(MASK) : json_copy((json_t *)value));
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        js_set(copy, key, mask_strings(member));
    js_each (item, value)
        json_array_set_new(copy, item_index, mask_strings(item));
    return copy;
}

/* No package's name has so many letters and digits in a row. */
static bool looks_random(const char *word)
{
    size_t run = 0;
    for (; *word && run < RANDOM_RUN; word++)
        run = str_is_word_byte(*word) ? run + 1 : 0;
    return run == RANDOM_RUN;
}

/* Keys are also passed as `-e NAME=key`, `--token key`, in URLs and in shell lines. */
static bool is_safe_word(const char *word, const char *before)
{
    static const char *const secret[] = {"key", "token", "secret", "pass", "auth", NULL};
    if (!word || (str_starts(before, "-") && str_mentions_any(before, secret)))
        return false;
    if (strchr(word, '=') || strstr(word, "://"))
        return false;
    return *word == '/' || !(strchr(word, ' ') || looks_random(word));
}

static void show_safe_words(json_t *masked, const json_t *entry, const char *field)
{
    if (is_safe_word(js_str(entry, field), NULL))
        js_copy(masked, entry, field);
    const char *before = NULL;
    js_each (word, js_at(entry, field)) {
        if (is_safe_word(json_string_value(word), before))
            json_array_set(js_at(masked, field), word_index, word);
        before = json_string_value(word);
    }
}

json_t *entry_mask(struct arena *arena, const struct host *host, const json_t *entry)
{
    json_t *masked = js_own(arena, mask_strings(entry));
    show_safe_words(masked, entry, "type");
    show_safe_words(masked, entry, "command");
    show_safe_words(masked, entry, "args");
    const json_t *extras = js_read(arena, host->extras);
    for (const char **key = js_names(arena, extras); *key; key++) {
        show_safe_words(masked, entry, *key);
        if (json_equal(js_at(entry, *key), js_at(extras, *key)))
            js_copy(masked, entry, *key);
    }
    if (entry_env(host, masked))
        js_copy(entry_env(host, masked), entry_env(host, entry), "CONSULT_HOME");
    return masked;
}
