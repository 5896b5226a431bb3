/* xAI's Grok. It has no switch for its hooks and MCP servers, so a project's own are refused. */
#include <string.h>

#include "backends/agents/environment.h"
#include "backends/agents/files.h"
#include "backends/agents/outcome.h"
#include "backends/agents/worker.h"
#include "base/str.h"
#include "os/file.h"
#include "os/path.h"
#include "os/system.h"

#define HOME_VARIABLE "GROK_HOME"

/* One name that it does not know brings back every tool, which is why they are checked. */
static const char *const tools[] = {"read_file", "grep", "list_dir", NULL};

/* A worker's. The last is asked for by another name than the one that it announces. */
#define WORKER_TOOLS "read_file,grep,list_dir,search_replace,run_terminal_cmd"
static const char *const worker_tools[] = {
    "read_file", "grep", "list_dir", "search_replace", "run_terminal_command", NULL,
};

/* The hooks and servers that it borrows, and side calls that are paid for but not reported. */
static const char *const switched_off[] = {
    "GROK_CLAUDE_MCPS_ENABLED",  "GROK_CLAUDE_HOOKS_ENABLED", "GROK_CURSOR_MCPS_ENABLED",
    "GROK_CURSOR_HOOKS_ENABLED", "GROK_MANAGED_MCPS_ENABLED", "GROK_SESSION_RECAP",
    "GROK_TITLE_REFRESH",        "GROK_TURN_SUMMARY",         NULL,
};

static bool is_signed_in(const struct seat *seat)
{
    const char *issuer;
    json_t *credential, *stored = files_json(seat->arena, seat_own_path(seat, "auth.json"));
    json_object_foreach (stored, issuer, credential)
        if (js_str(credential, "key") && !str_mentions(issuer, "api_key"))
            return true;
    return false;
}

static void find_access(struct seat *seat)
{
    for (const char *const *name = switched_off; *name; name++)
        environment_set(seat->env, *name, "0");

    const json_t *config = files_toml(seat->arena, seat_own_path(seat, "config.toml"));
    const char *name = seat->model ? seat->model : js_str(config, "models.default");
    const json_t *own = name ? json_object_get(js_at(config, "model"), name) : NULL;
    const char *model = js_str_or(own, "model", name);
    const char **variables = js_names(seat->arena, js_at(own, "env_key"));
    bool has_key = js_str(own, "api_key") != NULL;
    for (const char **variable = variables; *variable && !has_key; variable++)
        has_key = seat_pass(seat, *variable);

    if (*variables && !has_key)
        seat_refuse(seat, "grok's config.toml takes its key from %s. Set that.", *variables);
    else if (has_key || js_str(own, "base_url"))
        seat_grant(seat, ACCESS_OWN_SETUP, "xai", model);
    else if (is_signed_in(seat))
        seat_grant(seat, ACCESS_SIGNED_IN, "xai", model);
    else if (seat_use_key(seat, "xai", "XAI_API_KEY", model) && seat->url)
        environment_set(seat->env, "GROK_XAI_API_BASE_URL", seat->url);
}

/* Each is a line such as "- grok-4.5" or "* grok-4.6 (default)". */
static void list_models(const struct seat *seat, json_t *names)
{
    for (const char **line = seat_lines(seat, LIST("models")); *line; line++)
        if (str_starts(*line, "- ") || str_starts(*line, "* "))
            js_push(names, js_text(str_split(seat->arena, *line, ' ')[1]));
}

static void recall(const struct seat *seat, const char *summary, struct past *past)
{
    struct arena *arena = seat->arena;
    const char *signals = path_join(arena, path_parent(arena, summary), "signals.json");
    past->model = js_str(files_json(arena, summary), "current_model_id");
    past->tokens = js_int(files_json(arena, signals), "contextTokensUsed", 0);
}

/* The project's file that would make it run a program, or NULL. It heeds only a trusted project. */
static const char *project_program(struct turn *turn, const json_t *survey)
{
    if (json_is_false(js_at(survey, "projectTrusted")))
        return NULL;
    const char *root = path_real(turn->arena, js_str_or(survey, "projectRoot", turn->attempt->cwd));
    const char *own = path_real(turn->arena, seat_own_path(turn->seat, "."));
    for (const char *const *kind = LIST("hooks", "mcpServers", "lspServers", "plugins"); *kind;
         kind++)
        js_each (item, js_at(survey, *kind)) {
            const char *path = js_str_or(item, "source.path", js_str(item, "path"));
            const char *real = path ? path_real(turn->arena, path) : NULL;
            bool is_inside =
                real && root && path_within(real, root) && !(own && path_within(real, own));
            bool is_off = js_true(item, "disabled") || json_is_false(js_at(item, "enabled"));
            if (!is_off && (is_inside || str_eq(js_str(item, "source.type"), "project")))
                return path ? path : *kind;
        }

    /* It reports a server from a project's config.toml as the user's own. */
    js_each (layer, js_at(survey, "configSources.layers")) {
        const char *path = js_str(layer, "path");
        if (!path || !str_eq(js_str(layer, "role"), "project") || !file_exists(path))
            continue;
        /* A file that cannot be read here may still be read by grok. */
        const json_t *config = files_toml(turn->arena, path);
        if (!config || js_at(config, "mcp_servers"))
            return path;
    }
    return NULL;
}

static void prepare(struct turn *turn, const json_t *survey)
{
    /* A worker can run the project's programs in any case. */
    const struct work *work = turn->attempt->work;
    const char *culprit = work ? NULL : project_program(turn, survey);
    if (culprit)
        outcome_unsafe(turn,
                       "it trusts this project, and would run the programs in %s. Run "
                       "/hooks-untrust in grok there, or ask another panellist.",
                       culprit);
    turn_args(turn,
              LIST("--prompt-file", "/dev/stdin", "--output-format", "streaming-json", "--verbatim",
                   "--tools", work ? WORKER_TOOLS : str_join(turn->arena, tools, ","),
                   "--disallowed-tools", "search_tool,use_tool", "--no-subagents",
                   "--disable-web-search"));
    if (work) {
        turn_args(turn, LIST("--always-approve"));
        turn_option(turn, "--sandbox", work->sandbox);
    }
    turn_option(turn, "--model", turn->model);
    turn_option(turn, "--effort", turn->attempt->effort);
    turn_option(turn, "--resume", turn->attempt->session);
    if (turn->attempt->fork_of)
        turn_args(turn, LIST("--resume", turn->attempt->fork_of, "--fork-session"));
}

static void read_event(struct turn *turn, const json_t *event)
{
    const char *type = js_str(event, "type");
    if (str_eq(type, "available_commands")) {
        outcome_check_tools(turn, js_at(event, "tools"),
                            turn->attempt->work ? worker_tools : tools);
    } else if (str_eq(type, "text")) {
        turn_say(turn, js_str(event, "data"));
    } else if (str_eq(type, "tool_call")) {
        turn_use(turn, js_str(event, "toolName"), js_at(event, "rawInput"));
    } else if (str_eq(type, "end")) {
        turn_session(turn, js_str(event, "sessionId"));
        turn_count_anthropic(turn, js_at(event, "usage"));
        turn->cost_usd = js_num(event, "total_cost_usd", 0);
        turn_finish(turn, turn_status_for(js_str(event, "stopReason")));
    } else if (str_eq(type, "error")) {
        turn_complain(turn, js_str(event, "message"), 0);
    }
}

/* A profile that the user chose may deny more than ours would, so it stays. */
static const char *sandbox_profile(const struct seat *seat)
{
    const char *chosen = environment_get(seat->env, "GROK_SANDBOX");
    const char *config = seat_own_path(seat, "config.toml");
    if (!chosen)
        chosen = js_str(files_toml(seat->arena, config), "sandbox.profile");
    bool is_wider = str_index(LIST("off", "none", "devbox"), chosen) >= 0;
    return chosen && turn_is_plain(chosen) && !is_wider ? chosen : "workspace";
}

/* Without bubblewrap grok refuses even to give its version. The kernel is asked directly. */
static struct confinement confine(const struct seat *seat)
{
    const char *profile = sandbox_profile(seat);
    if (!str_eq(profile, "workspace"))
        return (struct confinement){
            profile,
            arena_printf(seat->arena, "grok is held by your own sandbox profile, %s.", profile)};
    const struct process_result *trial = seat_run(seat, LIST("--sandbox", profile, "version"));
    if (system_offers_sandbox() && (!trial || trial->code == 0))
        return (struct confinement){profile,
                                    "grok's sandbox lets it write only in its folder, temporary "
                                    "folders and its own settings. It can use the network."};
    return (struct confinement){NULL,
                                "Nothing confines grok: its sandbox does not start here, so "
                                "it can do all that the user can. On Linux, it needs Landlock and "
                                "bubblewrap."};
}

static int64_t tokens(const json_t *event, const char *path)
{
    int64_t count = js_int(event, path, 0);
    return MIN(MAX(count, 0), INT32_MAX);
}

static void follow(struct turn *turn, const json_t *event)
{
    const char *type = js_str(event, "type");
    if (str_eq(type, "tool_call")) {
        worker_report_narration(turn);
        worker_report(turn, "command", js_str(event, "rawInput.command"));
    } else if (str_eq(type, "tool_call_update") && str_eq(js_str(event, "status"), "completed")) {
        js_each (part, js_at(event, "content"))
            if (str_eq(js_str(part, "type"), "diff"))
                worker_report_edit(turn, js_str(part, "path"));
    } else if (str_eq(type, "usage")) {
        struct usage *used = &turn->attempt->work->used;
        used->fresh += tokens(event, "usage.input_tokens");
        used->cached += tokens(event, "usage.cache_read_input_tokens");
        used->cache_write += tokens(event, "usage.cache_creation_input_tokens");
        used->visible += tokens(event, "usage.output_tokens");
    }
}

const struct agent agent_grok = {
    .name = "grok",
    .oldest = "1.0.0",
    .install = "run `npm install -g @xai-official/grok`",
    .sign_in = "run `grok login`",
    .places = LIST(HOME_VARIABLE),
    .mentions = MENTIONS_BEFORE_WORDS,
    .home_variable = HOME_VARIABLE,
    .usual_home = ".grok",
    .sign = "GROK_SESSION_ID",
    .withheld = LIST("GROK_FOLDER_TRUST", "GROK_SESSION_ID"),
    .find_access = find_access,
    .list_models = list_models,
    .transcript = "sessions/*/SESSION/summary.json",
    .recall = recall,
    .survey = LIST("inspect", "--json"),
    .prepare = prepare,
    .read = read_event,
    .confine = confine,
    .follow = follow,
};
