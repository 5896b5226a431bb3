/* OpenAI's Codex. It reads by running commands, which the system's sandbox keeps from writing. */
#include <math.h>
#include <string.h>

#include "backends/agents/files.h"
#include "backends/agents/outcome.h"
#include "backends/agents/worker.h"
#include "base/str.h"

#define HOME_VARIABLE "CODEX_HOME"
#define NO_EXTENSIONS "--disable", "plugins", "--disable", "hooks", "--disable", "apps"

/* Only the program can tell of a sign-in that is kept in the system's keyring. */
static enum access stored_access(const struct seat *seat, const json_t *config)
{
    const json_t *auth = files_json(seat->arena, seat_own_path(seat, "auth.json"));
    if (js_str(auth, "OPENAI_API_KEY") && !str_eq(js_str(auth, "auth_mode"), "chatgpt"))
        return ACCESS_OWN_SETUP;
    if (json_is_object(js_at(auth, "tokens")))
        return ACCESS_SIGNED_IN;
    if (!auth && !js_at(config, "cli_auth_credentials_store"))
        return ACCESS_NONE;
    const struct process_result *status = seat_run(seat, LIST("login", "status"));
    if (!status || status->code != 0)
        return ACCESS_NONE;
    return str_mentions(status->errors, "ChatGPT") || str_mentions(status->output, "ChatGPT")
               ? ACCESS_SIGNED_IN
               : ACCESS_OWN_SETUP;
}

static void find_access(struct seat *seat)
{
    const json_t *config = files_toml(seat->arena, seat_own_path(seat, "config.toml"));
    const char *model = seat->model ? seat->model : js_str(config, "model");
    const char *name = js_str_or(config, "model_provider", "openai");
    const json_t *provider = json_object_get(js_at(config, "model_providers"), name);
    const char *variable = js_str(provider, "env_key");
    seat_pass_named(seat, js_at(provider, "env_http_headers"));

    bool signs_in = str_eq(name, "openai") || js_true(provider, "requires_openai_auth");
    enum access access = signs_in && !variable ? stored_access(seat, config) : ACCESS_OWN_SETUP;
    if (variable && !seat_pass(seat, variable))
        seat_refuse(seat, "codex's config.toml takes its key from %s. Set that.", variable);
    else if (access == ACCESS_NONE)
        seat_use_key(seat, "openai", "CODEX_API_KEY", model);
    else
        seat_grant(seat, access, "openai", model);
}

static void list_models(const struct seat *seat, json_t *names)
{
    const struct process_result *result = seat_run(seat, LIST("debug", "models"));
    js_each (model, js_at(js_read(seat->arena, result ? result->output : NULL), "models"))
        if (js_str(model, "slug") && !str_eq(js_str(model, "visibility"), "hide"))
            js_push(names, js_text(js_str(model, "slug")));
}

static bool is_token_count(const json_t *line)
{
    return js_at(line, "payload.info.total_token_usage") != NULL;
}

static bool is_turn_context(const json_t *line)
{
    return str_eq(js_str(line, "type"), "turn_context");
}

static const char *provider_in(const json_t *line)
{
    return js_str_or(line, "payload.thread_settings.model_provider_id",
                     js_str(line, "payload.model_provider"));
}

static bool names_provider(const json_t *line)
{
    return provider_in(line) != NULL;
}

/* A fork takes its provider from config.toml, and with another model begins by summarising. */
static void recall(const struct seat *seat, const char *path, struct past *past)
{
    struct arena *arena = seat->arena;
    const json_t *tally = past_last(arena, path, "\"total_token_usage\"", is_token_count);
    past->usage = js_at(tally, "payload.info.total_token_usage");
    past->tokens = js_int(tally, "payload.info.last_token_usage.total_tokens", 0);
    past->model =
        js_str(past_last(arena, path, "\"turn_context\"", is_turn_context), "payload.model");

    const char *its = provider_in(past_last(arena, path, "\"model_provider", names_provider));
    const char *usual = js_str_or(files_toml(arena, seat_own_path(seat, "config.toml")),
                                  "model_provider", "openai");
    if (its && !str_eq(its, usual))
        past->problem = arena_printf(arena,
                                     "That session uses the provider \"%.60s\", and a fork would "
                                     "send its conversation to \"%.60s\", which codex's "
                                     "config.toml names. Use ask_agent for a fresh opinion.",
                                     its, usual);
}

/* A string in JSON is one in TOML too. */
static const char *quoted(struct turn *turn, const char *text)
{
    return js_dump(turn->arena, js_own(turn->arena, js_text(text)));
}

static void set_text(struct turn *turn, const char *key, const char *text)
{
    if (text)
        turn_option(turn, "-c", arena_printf(turn->arena, "%s=%s", key, quoted(turn, text)));
}

/* Each must be named, and in a table, since a name may hold a dot. */
static void disable_servers(struct turn *turn, const json_t *servers)
{
    struct buf table = {0};
    js_each (server, servers) {
        buf_separate(&table, ",");
        buf_printf(&table, "%s={enabled=false}", quoted(turn, js_str_or(server, "name", "")));
    }
    if (table.length)
        turn_option(turn, "-c", arena_printf(turn->arena, "mcp_servers={%s}", table.data));
    buf_release(&table);
}

static void set_sandbox(struct turn *turn)
{
    const struct work *work = turn->attempt->work;
    set_text(turn, "sandbox_mode", work ? work->sandbox : "read-only");
    if (!work)
        return;
    turn_option(turn, "-c", "sandbox_workspace_write.network_access=false");
    turn_option(turn, "-c", "sandbox_workspace_write.writable_roots=[]");

    /* Its commands cannot see their ancestors, and its settings may clear their environment. */
    set_text(turn, "shell_environment_policy.set." WORKER_VARIABLE, work->task_id);
}

static void prepare(struct turn *turn, const json_t *survey)
{
    const char *fork_of = turn->attempt->fork_of;
    const char *session = fork_of ? fork_of : turn->attempt->session;
    if (!json_is_array(survey))
        outcome_unsafe(turn, "its list of MCP servers has a new form. Update consult.");
    turn_args(turn, session ? LIST("exec", fork_of ? "fork" : "resume") : LIST("exec"));

    /* Without --ignore-rules, a command that the user has allowed runs outside the sandbox. */
    turn_args(turn, LIST("--json", "--skip-git-repo-check", "--ignore-rules", NO_EXTENSIONS));
    set_sandbox(turn);
    set_text(turn, "approval_policy", "never");
    set_text(turn, "web_search", "disabled");
    turn_option(turn, "-c", "notify=[]");            /* a program that runs outside the sandbox */
    turn_option(turn, "-c", "agents.enabled=false"); /* a subagent can have its own sandbox */
    turn_option(turn, "-c", "shell_environment_policy.ignore_default_excludes=false");
    disable_servers(turn, survey);

    set_text(turn, "openai_base_url", turn->seat->url);
    set_text(turn, "model_reasoning_effort", turn->attempt->effort);
    turn_option(turn, "--model", turn->model);
    turn_args(turn, session ? LIST(session, "-") : LIST("-"));
}

static struct counts counts_in(const json_t *usage)
{
    return (struct counts){
        .input = js_num(usage, "input_tokens", 0),
        .cached = js_num(usage, "cached_input_tokens", 0),
        .cache_write = js_num(usage, "cache_write_input_tokens", 0),
        .output = js_num(usage, "output_tokens", 0),
        .reasoning = js_num(usage, "reasoning_output_tokens", 0),
    };
}

static struct counts less(struct counts total, struct counts before)
{
    return (struct counts){
        .input = total.input - before.input,
        .cached = fmax(total.cached - before.cached, 0),
        .cache_write = fmax(total.cache_write - before.cache_write, 0),
        .output = total.output - before.output,
        .reasoning = fmax(total.reasoning - before.reasoning, 0),
    };
}

static bool is_usage_record(const json_t *line)
{
    return js_at(line, "payload.thread_token_usage") && js_at(line, "payload.turn_token_usage");
}

static struct counts used_before(const struct turn *turn)
{
    /* An original may have moved on before it was copied, so the fork's own record is the best. */
    const struct attempt *attempt = turn->attempt;
    const char *own = attempt->fork_of && attempt->session_id
                          ? past_transcript_of(turn->seat, attempt->session_id)
                          : NULL;
    const json_t *record = past_last(turn->arena, own, "\"turn_token_usage\"", is_usage_record);
    if (record)
        return less(counts_in(js_at(record, "payload.thread_token_usage")),
                    counts_in(js_at(record, "payload.turn_token_usage")));
    if (turn->past.usage)
        return counts_in(turn->past.usage);
    const struct usage *charged = &attempt->session_usage;
    return (struct counts){
        .input = (double)usage_input(charged),
        .cached = (double)charged->cached,
        .cache_write = (double)charged->cache_write,
        .output = (double)usage_output(charged),
        .reasoning = (double)charged->reasoning,
    };
}

/* It reports the totals of the whole session, and for a fork of its original too. */
static void count(struct turn *turn, const json_t *usage)
{
    turn_count(turn, less(counts_in(usage), used_before(turn)));
}

static void read_item(struct turn *turn, const json_t *item, bool is_complete)
{
    const char *type = js_str(item, "type"), *command = js_str(item, "command");
    if (str_eq(type, "agent_message") && is_complete) {
        turn_unsay(turn);
        turn_say(turn, js_str(item, "text"));
    } else if (command && !is_complete) {
        const char *script = strstr(command, " -lc ");
        turn_unsay(turn);
        turn->worked = true;
        turn_activity(turn, "running", script ? script + strlen(" -lc ") : command);
    }
}

static void read_event(struct turn *turn, const json_t *event)
{
    const char *type = js_str(event, "type");
    turn_session(turn, js_str(event, "thread_id"));
    if (str_eq(type, "item.started") || str_eq(type, "item.completed")) {
        read_item(turn, js_at(event, "item"), str_eq(type, "item.completed"));
    } else if (str_eq(type, "turn.completed")) {
        count(turn, js_at(event, "usage"));
        turn_finish(turn, STATUS_OK);
    } else if (str_eq(type, "turn.failed")) {
        turn_complain(turn, js_str(event, "error.message"), 0);
    } else if (str_eq(type, "error")) {
        outcome_check_retry(turn, js_str(event, "message"), 0);
    }
}

static struct confinement confine(const struct seat *seat)
{
    (void)seat;
    return (struct confinement){"workspace-write",
                                "codex's sandbox lets it write only in its folder "
                                "and temporary folders, with no network."};
}

/* Codex gives `/bin/bash -lc 'make test'`. Quotes stay where they take part in escaping. */
static void report_command(struct turn *turn, const char *command)
{
    const char *flag = command + strcspn(command, " ");
    if (str_starts(flag, " -lc ") || str_starts(flag, " -c "))
        command = flag + strcspn(flag, "c") + strlen("c ");
    struct arena *scratch = arena_new();
    if (str_starts(command, "'") || str_starts(command, "\"")) {
        size_t length = strcspn(command + 1, *command == '"' ? "\"\\" : "'");
        if (command[length + 1] == *command && !command[length + 2])
            command = arena_strndup(scratch, command + 1, length);
    }
    worker_report(turn, "command", command);
    arena_free(scratch);
}

static void follow(struct turn *turn, const json_t *event)
{
    const char *type = js_str(event, "item.type");
    bool is_edit = str_eq(type, "file_change"), is_command = str_eq(type, "command_execution");
    bool starts = str_eq(js_str(event, "type"), "item.started");
    bool ends = str_eq(js_str(event, "type"), "item.completed");
    if (is_edit || (is_command && starts) || (str_eq(type, "agent_message") && ends)) {
        turn->worked = true;
        worker_report_narration(turn);
    }
    if (is_command && starts)
        report_command(turn, js_str_or(event, "item.command", ""));
    if (is_edit && str_eq(js_str(event, "item.status"), "completed"))
        js_each (change, js_at(event, "item.changes"))
            worker_report_edit(turn, js_str(change, "path"));
}

const struct agent agent_codex = {
    .name = "codex",
    .oldest = "0.170.0",
    .install = "run `npm install -g @openai/codex`",
    .sign_in = "run `codex login`",
    .places = LIST(HOME_VARIABLE),
    .home_variable = HOME_VARIABLE,
    .usual_home = ".codex",
    .sign = "CODEX_THREAD_ID",
    .withheld = LIST("CODEX_SANDBOX*", "CODEX_THREAD_ID"),
    .find_access = find_access,
    .list_models = list_models,
    .transcript = "sessions/*/*/*/rollout-*-SESSION.jsonl",
    .recall = recall,
    .survey = LIST("mcp", "list", "--json", NO_EXTENSIONS),
    .prepare = prepare,
    .read = read_event,
    .confine = confine,
    .follow = follow,
};
