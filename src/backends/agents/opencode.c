/*
 * OpenCode. Permissions in the user's settings can outrank any that are added to them, so it runs
 * as an agent of consult's own, whose rules come last.
 */
#include "backends/agents/environment.h"
#include "backends/agents/files.h"
#include "backends/agents/outcome.h"
#include "backends/agents/vendors.h"
#include "base/embed.h"
#include "base/str.h"
#include "os/file.h"
#include "os/path.h"

#define OVERLAY_VARIABLE "OPENCODE_CONFIG_CONTENT"
#define AGENT "consult-advisor"

/* Adds the settings files of one folder to `paths`. */
static void find_files(const struct seat *seat, const char *folder, json_t *paths)
{
    for (const char *const *name = LIST("config.json", "opencode.json", "opencode.jsonc");
         folder && *name; name++)
        if (file_exists(path_join(seat->arena, folder, *name)))
            js_push(paths, json_string_nocheck(path_join(seat->arena, folder, *name)));
}

/*
 * Returns the user's own settings. It loads the plugins and tools beside them whatever it is told,
 * so where one file holds them all, it is given that file and a folder with nothing else.
 */
static json_t *take_config(struct seat *seat)
{
    json_t *paths = js_own(seat->arena, json_array()), *config = js_own(seat->arena, json_object());
    find_files(seat, seat_path(seat, "XDG_CONFIG_HOME", ".config", "opencode"), paths);
    if (environment_get(seat->env, "OPENCODE_CONFIG"))
        js_push(paths, json_string_nocheck(environment_get(seat->env, "OPENCODE_CONFIG")));
    if (json_array_size(paths) <= 1) {
        environment_set(seat->env, "OPENCODE_CONFIG", js_str(paths, "0"));
        environment_set(seat->env, "XDG_CONFIG_HOME", files_own(seat->catalog, "config"));
    }
    find_files(seat, seat_path(seat, NULL, ".", ".opencode"), paths);
    find_files(seat, environment_get(seat->env, "OPENCODE_CONFIG_DIR"), paths);
    js_each (path, paths) {
        const json_t *layer = files_json(seat->arena, json_string_value(path));
        if (json_is_object(layer))
            js_merge(config, layer);
    }
    return config;
}

/* With no model in its settings, it takes the one that was last chosen. */
static const char *default_model(const struct seat *seat, const json_t *config)
{
    const char *path = seat_path(seat, "XDG_STATE_HOME", ".local/state", "opencode/model.json");
    const json_t *last = js_at(files_json(seat->arena, path), "recent.0");
    if (js_str(config, "model") || !js_str(last, "providerID") || !js_str(last, "modelID"))
        return js_str(config, "model");
    return arena_printf(seat->arena, "%s/%s", js_str(last, "providerID"), js_str(last, "modelID"));
}

static void find_access(struct seat *seat)
{
    const json_t *config = take_config(seat);
    if (!seat->model)
        seat->model = default_model(seat, config);
    const char *auth = seat_path(seat, "XDG_DATA_HOME", ".local/share", "opencode/auth.json");
    struct vendors vendors = {
        .stored = files_json(seat->arena, auth),
        .configured = js_at(config, "provider"),
        .google_key = "GOOGLE_GENERATIVE_AI_API_KEY",
    };
    const char *moved = vendors_find_access(seat, &vendors);

    json_t *overlay = js_read(seat->arena, embed_text("agents/opencode-settings.json"));
    if (moved) {
        /* Its clients for these two want the version in the URL, where consult's do not. */
        const char *version = str_eq(moved, "anthropic") ? "/v1"
                              : str_eq(moved, "google")  ? "/v1beta"
                                                         : "";
        js_set(overlay, "provider",
               json_pack("{s:{s:{s:s+}}}", moved, "options", "baseURL", seat->url, version));
    }
    json_t *servers = js_set(overlay, "mcp", json_object());
    for (const char **name = js_names(seat->arena, js_at(config, "mcp")); *name; name++)
        js_set(servers, *name, json_pack("{s:b}", "enabled", false));
    environment_set(seat->env, OVERLAY_VARIABLE, js_dump(seat->arena, overlay));
    environment_set(seat->env, "OPENCODE_PERMISSION",
                    js_dump(seat->arena, js_at(overlay, "agent." AGENT ".permission")));
    environment_set(seat->env, "OPENCODE_DISABLE_PROJECT_CONFIG", "1");
    environment_set(seat->env, "OPENCODE_AUTO_SHARE", NULL);
}

static void list_models(const struct seat *seat, json_t *names)
{
    for (const char **line = seat_lines(seat, LIST("models", "--pure")); *line; line++)
        js_push(names, js_text(*line));
}

/* No switch keeps it from loading a project's plugins. Returns where one is, or NULL. */
static const char *project_plugins(struct turn *turn)
{
    const char *const *names =
        LIST(".opencode/plugin", ".opencode/plugins", "opencode.json", "opencode.jsonc",
             ".opencode/opencode.json", ".opencode/opencode.jsonc");
    for (const char **path = files_of_project(turn->arena, turn->attempt->cwd, names); *path;
         path++) {
        const json_t *config = files_json(turn->arena, *path);
        if (file_is_folder(*path) ? *file_list(turn->arena, *path) != NULL
                                  : !config || json_array_size(js_at(config, "plugin")) ||
                                        json_array_size(js_at(config, "plugins")))
            return *path;
    }
    return NULL;
}

static void prepare(struct turn *turn, const json_t *survey)
{
    (void)survey;
    outcome_check_project(turn, project_plugins(turn));
    environment_set(turn->env, "GIT_DIR", "/dev/null"); /* or it leaves a file in .git */

    /* Without a title, it pays a model to write one. */
    turn_args(turn,
              LIST("run", "--pure", "--format", "json", "--agent", AGENT, "--title", "consult"));
    turn_args(turn, LIST("--print-logs", "--log-level", "ERROR"));
    turn_option(turn, "--model", turn->model);
    turn_option(turn, "--variant", turn->attempt->effort);
    turn_option(turn, "--session", turn->attempt->session);
}

static void read_step(struct turn *turn, const json_t *step)
{
    struct counts counts = {
        .cached = js_num(step, "tokens.cache.read", 0),
        .cache_write = js_num(step, "tokens.cache.write", 0),
        .reasoning = js_num(step, "tokens.reasoning", 0),
    };
    counts.input = js_num(step, "tokens.input", 0) + counts.cached + counts.cache_write;
    counts.output = js_num(step, "tokens.output", 0) + counts.reasoning;
    turn_count(turn, counts);
    turn->cost_usd += js_num(step, "cost", 0);
    if (!str_eq(js_str(step, "reason"), "tool-calls"))
        turn_finish(turn, turn_status_for(js_str(step, "reason")));
}

static void read_event(struct turn *turn, const json_t *event)
{
    const char *type = js_str(event, "type");
    const json_t *part = js_at(event, "part");
    turn_session(turn, js_str(event, "sessionID"));
    if (str_eq(type, "step_start")) {
        turn_unsay(turn);
        turn->finished = false;
    } else if (str_eq(type, "text")) {
        turn_say(turn, js_str(part, "text"));
    } else if (str_eq(type, "tool_use")) {
        turn_use(turn, js_str(part, "tool"), js_at(part, "state.input"));
    } else if (str_eq(type, "step_finish")) {
        read_step(turn, part);
    } else if (str_eq(type, "error")) {
        turn_complain(turn, js_str_or(event, "error.data.message", js_str(event, "error.name")),
                      js_int(event, "error.data.statusCode", 0));
    }
}

const struct agent agent_opencode = {
    .name = "opencode",
    .oldest = "1.19.0",
    .install = "run `npm install -g opencode-ai`",
    .sign_in = "run `opencode auth login`",
    .places = LIST("OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
                   "XDG_STATE_HOME"),
    .retry_mark = "error.error=",
    .sign = "OPENCODE",
    .withheld = LIST("OPENCODE_PID"),
    .find_access = find_access,
    .list_models = list_models,
    .prepare = prepare,
    .read = read_event,
};
