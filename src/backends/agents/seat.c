#include "backends/agents/seat.h"

#include <string.h>

#include "backends/agents/environment.h"
#include "base/str.h"
#include "os/env.h"
#include "os/path.h"

#define RUN_OUTPUT_LIMIT (8 * MIB)
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

struct seat *seat_new(struct catalog *catalog, const struct agent *agent, const char *model)
{
    struct seat *seat = arena_alloc(catalog->arena, sizeof *seat);
    *seat = (struct seat){
        .advisor = {.name = agent->name, .state = seat},
        .agent = agent,
        .catalog = catalog,
        .arena = catalog->arena,
        .model = arena_strdup(catalog->arena, model),
        .keys = js_own(catalog->arena, json_array()),
    };
    return seat;
}

bool seat_refuse(struct seat *seat, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    seat->advisor.problem = arena_vprintf(seat->arena, format, args);
    va_end(args);
    seat->advisor.access = ACCESS_NONE;
    return false;
}

void seat_grant(struct seat *seat, enum access access, const char *vendor, const char *model)
{
    seat->advisor.access = access;
    seat->advisor.problem = NULL;
    if (vendor && model)
        seat->advisor.priced_as = arena_printf(seat->arena, "%s/%s", vendor, model);
}

void seat_give_key(struct seat *seat, const char *variable, const char *key)
{
    environment_set(seat->env, variable, key);
    js_push(seat->keys, js_text(key));
}

bool seat_use_key(struct seat *seat, const char *vendor, const char *variable, const char *model)
{
    const struct provider *provider = provider_find(seat->catalog, vendor);
    if (provider && provider->key_problem)
        return seat_refuse(seat, "%s is not signed in, and its key cannot be read. %s",
                           seat->agent->name, provider->key_problem);
    if (provider && provider->key)
        seat_give_key(seat, variable ? variable : provider->key_name, provider->key);
    else if (!variable || !seat_pass(seat, variable)) {
        const char *wanted = provider && provider->key_name ? provider->key_name : variable;
        return seat_refuse(seat, "%s is not signed in. To sign in, %s%s%s.", seat->agent->name,
                           seat->agent->sign_in, wanted ? "; or set " : "", wanted ? wanted : "");
    }

    /* A key goes only to the server that consult itself would send it to. */
    const json_t *usual = json_object_get(js_at(seat->catalog->built_in, "providers"), vendor);
    if (provider && usual) {
        seat->url =
            str_eq(provider->base_url, js_str(usual, "base_url")) ? NULL : provider->base_url;
        environment_set(seat->env, js_str(usual, "base_url_env"), seat->url);
    }
    seat_grant(seat, ACCESS_KEY, vendor, model);
    return true;
}

bool seat_pass(struct seat *seat, const char *variable)
{
    /* A project's .env may hold a key, but may not say where one is sent. */
    if (environment_get(seat->env, variable))
        return true;
    const char *value = environment_names_secret(variable)
                            ? catalog_key(seat->catalog, variable)
                            : catalog_variable(seat->catalog, variable);
    if (value)
        seat_give_key(seat, variable, value);
    return value != NULL;
}

void seat_pass_named(struct seat *seat, const json_t *settings)
{
    const char *text = settings ? js_dump(seat->arena, settings) : "";
    while ((text = strpbrk(text, CAPITALS))) {
        size_t length = strspn(text, CAPITALS "0123456789_");
        if (!str_is_word_byte(text[length]))
            seat_pass(seat, arena_strndup(seat->arena, text, length));
        text += length;
    }
}

const char *seat_path(const struct seat *seat, const char *variable, const char *usual,
                      const char *name)
{
    const char *folder = variable ? environment_get(seat->env, variable) : NULL;
    const char *home = env_user_home(seat->arena);
    folder = path_absolute(seat->arena, home ? home : "/", folder ? folder : usual);
    return path_join(seat->arena, folder, name);
}

const char *seat_own_path(const struct seat *seat, const char *name)
{
    return seat_path(seat, seat->agent->home_variable, seat->agent->usual_home, name);
}

const struct process_result *seat_try(const struct seat *seat, const char *const *args,
                                      struct error *err)
{
    json_t *argv = js_own(seat->arena, json_array());
    js_push(argv, json_string_nocheck(seat->advisor.program));
    for (; *args; args++)
        js_push(argv, js_text(*args));
    struct process_spec spec = {
        .argv = js_names(seat->arena, argv),
        .env = environment_list(seat->arena, seat->env),
        .cwd = "/",
    };
    return process_run(seat->arena, &spec, RUN_OUTPUT_LIMIT, SEAT_PATIENCE_S * INT64_C(1000), err);
}

const struct process_result *seat_run(const struct seat *seat, const char *const *args)
{
    struct error ignored;
    const struct process_result *result = seat_try(seat, args, &ignored);
    return result && result->end == PROCESS_EXITED ? result : NULL;
}

const char **seat_lines(const struct seat *seat, const char *const *args)
{
    const struct process_result *result = seat_run(seat, args);
    return str_split(seat->arena, result && result->code == 0 ? result->output : "", '\n');
}
