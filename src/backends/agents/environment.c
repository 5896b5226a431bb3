#include "backends/agents/environment.h"

#include <fnmatch.h>
#include <string.h>

#include "backends/agents/agent.h"
#include "base/str.h"
#include "catalog/secrets.h"
#include "os/env.h"
#include "os/keeper.h"

static const char *const secret_names[] = {
    "*API_KEY*", "*APIKEY*", "*_KEY",    "*_KEYS",     "*_KEY_*",       "*_TOKEN",
    "*_TOKEN_*", "*_PAT",    "*SECRET*", "*PASSWORD*", "*_CREDENTIALS", "ANTHROPIC_CUSTOM_HEADERS",
    NULL,
};

static bool matches(const char *const *patterns, const char *name)
{
    for (; patterns && *patterns; patterns++)
        if (fnmatch(*patterns, name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

bool environment_names_secret(const char *name)
{
    /* git refuses to start if some of its numbered settings are missing. */
    return matches(secret_names, name) && !str_starts(name, "GIT_CONFIG_KEY_");
}

static bool is_withheld(const char *name)
{
    for (const struct agent *const *agent = agent_list; *agent; agent++)
        if (matches((*agent)->withheld, name))
            return true;
    /* These may hold credentials, and would have some CLIs send prompts to the trace collector. */
    if (str_starts(name, "OTEL_EXPORTER_"))
        return true;
    /* In a hook, a CLI that keeps snapshots with git would write them to the commit's index. */
    return str_eq(name, KEEPER_VARIABLE) || str_eq(name, "GIT_INDEX_FILE");
}

json_t *environment_inherit(struct catalog *catalog)
{
    struct arena *arena = catalog->arena;
    struct secrets secrets = secrets_collect(catalog);
    json_t *env = js_own(arena, json_object());
    for (const char *const *entry = env_all(); *entry; entry++) {
        const char *name = arena_strndup(arena, *entry, strcspn(*entry, "="));
        const char *value = strchr(*entry, '=');
        if (value && !environment_names_secret(name) && !is_withheld(name) &&
            secrets_scrub(&secrets, arena, value) == value)
            environment_set(env, name, value + 1);
    }

    const char *provider;
    json_t *row;
    json_object_foreach (js_at(catalog->settings, "providers"), provider, row)
        for (const char **name = js_names(arena, js_at(row, "api_key_env")); *name; name++)
            environment_set(env, *name, NULL);
    environment_set(env, "NO_COLOR", "1");
    environment_set(env, "FORCE_COLOR", NULL);
    return env;
}

const char *environment_get(const json_t *env, const char *name)
{
    const char *value = json_string_value(json_object_get(env, name));
    return str_blank(value) ? NULL : value;
}

void environment_set(json_t *env, const char *name, const char *value)
{
    if (value)
        json_object_set_new_nocheck(env, name, json_string_nocheck(value));
    else
        json_object_del(env, name);
}

const char **environment_list(struct arena *arena, json_t *env)
{
    const char **list = arena_array(arena, json_object_size(env) + 1, sizeof *list), **next = list;
    const char *name;
    json_t *value;
    json_object_foreach (env, name, value)
        *next++ = arena_printf(arena, "%s=%s", name, json_string_value(value));
    return list;
}
