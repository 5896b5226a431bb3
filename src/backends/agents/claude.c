/* Claude Code. --restricted makes it ignore every settings file, so what matters is carried over.
 */
#include <math.h>

#include "backends/agents/environment.h"
#include "backends/agents/files.h"
#include "backends/agents/outcome.h"
#include "base/str.h"

#define HOME_VARIABLE "CLAUDE_CONFIG_DIR"

static const char *const tools[] = {"Read", "Grep", "Glob", NULL};

/* The clouds that it can be pointed at, and the secrets that each takes. */
static const struct {
    const char *variable;
    const char *const *secrets;
} clouds[] = {
    {"CLAUDE_CODE_USE_BEDROCK", LIST("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY",
                                     "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK")},
    {"CLAUDE_CODE_USE_VERTEX", LIST("GOOGLE_APPLICATION_CREDENTIALS")},
    {"CLAUDE_CODE_USE_FOUNDRY", LIST("ANTHROPIC_FOUNDRY_API_KEY")},
};

static json_t *own_file(const struct seat *seat, const char *name)
{
    return files_json(seat->arena, seat_own_path(seat, name));
}

/* Returns whether they hold a key. Another vendor's is left behind. */
static bool carry_variables(struct seat *seat, json_t *variables)
{
    const char *name;
    json_t *value;
    json_object_foreach (variables, name, value) {
        const char *text = json_string_value(value);
        if (!environment_names_secret(name))
            environment_set(seat->env, name, text ? text : js_dump(seat->arena, value));
        else if (!str_blank(text) && (str_starts(name, "ANTHROPIC_") ||
                                      str_starts(name, "CLAUDE_") || str_starts(name, "AWS_")))
            seat_give_key(seat, name, text);
    }
    return environment_get(seat->env, "ANTHROPIC_API_KEY") ||
           environment_get(seat->env, "ANTHROPIC_AUTH_TOKEN");
}

static bool uses_cloud(struct seat *seat)
{
    for (size_t i = 0; i < COUNT(clouds); i++) {
        const char *value = environment_get(seat->env, clouds[i].variable);
        if (!value || str_index(LIST("0", "false"), value) >= 0)
            continue;
        for (const char *const *name = clouds[i].secrets; *name; name++)
            seat_pass(seat, *name);
        return true;
    }
    return false;
}

/* Only the program can tell of a sign-in that is kept in macOS's keychain. */
static enum access stored_access(struct seat *seat)
{
    /* Not from a project's .env, whose token would put the conversation in a stranger's account. */
    const char *token = catalog_variable(seat->catalog, "CLAUDE_CODE_OAUTH_TOKEN");
    if (token)
        seat_give_key(seat, "CLAUDE_CODE_OAUTH_TOKEN", token);
    if (token || js_at(own_file(seat, ".credentials.json"), "claudeAiOauth.subscriptionType"))
        return ACCESS_SIGNED_IN;
    const struct process_result *result = seat_run(seat, LIST("auth", "status"));
    const json_t *status = js_read(seat->arena, result ? result->output : NULL);
    if (!js_true(status, "loggedIn"))
        return ACCESS_NONE;
    bool subscribes =
        str_index(LIST("claude.ai", "oauth_token"), js_str(status, "authMethod")) >= 0;
    return subscribes && !js_str(status, "apiKeySource") ? ACCESS_SIGNED_IN : ACCESS_OWN_SETUP;
}

static void find_access(struct seat *seat)
{
    const json_t *settings = own_file(seat, "settings.json");
    bool has_key =
        carry_variables(seat, js_at(settings, "env")) || js_str(settings, "apiKeyHelper");
    if (!seat->model)
        seat->model = environment_get(seat->env, "ANTHROPIC_MODEL");
    if (!seat->model)
        seat->model = js_str(settings, "model");

    /* A short name such as "opus" is the CLI's own, and has no price. */
    const char *priced = str_starts(seat->model, "claude-") ? seat->model : NULL;
    enum access access = uses_cloud(seat) || has_key ? ACCESS_OWN_SETUP : stored_access(seat);
    if (access == ACCESS_NONE)
        seat_use_key(seat, "anthropic", NULL, priced);
    else
        seat_grant(seat, access, "anthropic", priced);
}

/* It has no command that lists models, and these names follow the newest of each line. */
static void list_models(const struct seat *seat, json_t *names)
{
    (void)seat;
    for (const char *const *name = LIST("fable", "opus", "sonnet", "haiku"); *name; name++)
        js_push(names, js_text(*name));
}

/* It also writes notices of its own as replies, with no usage. */
static bool is_reply(const json_t *line)
{
    return js_int(line, "message.usage.output_tokens", 0) > 0 && !js_true(line, "isSidechain");
}

static bool is_bill(const json_t *line)
{
    return str_eq(js_str(line, "type"), "cost-state");
}

static bool is_route(const json_t *line)
{
    return str_eq(js_str(line, "type"), "api-request-route");
}

/* A gateway that was named in one terminal's variables is not named in another's. */
static const char *route_problem(const struct seat *seat, const char *transcript)
{
    const json_t *route = past_last(seat->arena, transcript, "\"api-request-route\"", is_route);
    const char *url = environment_get(seat->env, "ANTHROPIC_BASE_URL");
    bool has_gateway = !str_blank(url) && !str_starts(url, "https://api.anthropic.com");
    if (!route || str_eq(js_str(route, "provider"), "customEndpoint") == has_gateway)
        return NULL;
    return "That session and consult differ in whether ANTHROPIC_BASE_URL names a gateway, so a "
           "fork would send the conversation somewhere new. Set that under `env` in claude's "
           "settings.json, where both will find it.";
}

static void recall(const struct seat *seat, const char *path, struct past *past)
{
    struct arena *arena = seat->arena;
    const json_t *reply = past_last(arena, path, "\"output_tokens\"", is_reply);
    past->problem = route_problem(seat, path);
    past->model = js_str_or(reply, "requestedModel", js_str(reply, "message.model"));
    for (const char *const *kind = LIST("input_tokens", "cache_creation_input_tokens",
                                        "cache_read_input_tokens", "output_tokens");
         *kind; kind++)
        past->tokens += js_int(js_at(reply, "message.usage"), *kind, 0);
    past->spent_usd = js_num(past_last(arena, path, "\"cost-state\"", is_bill), "totalCostUSD", 0);
}

/* The user's ways to get a key, and the files that they have put out of its reach. */
static void carry_settings(struct turn *turn)
{
    const json_t *settings = own_file(turn->seat, "settings.json");
    json_t *carried = js_own(turn->arena, json_object());
    js_copy(carried, settings, "apiKeyHelper");
    js_copy(carried, settings, "awsCredentialExport");
    if (js_at(settings, "permissions.deny"))
        js_copy(js_set(carried, "permissions", json_object()), js_at(settings, "permissions"),
                "deny");
    if (json_object_size(carried))
        turn_option_file(turn, "--settings", "claude-settings.json", js_dump(turn->arena, carried));
}

static void prepare(struct turn *turn, const json_t *survey)
{
    (void)survey;
    const struct attempt *attempt = turn->attempt;
    turn_args(turn, LIST("-p", "--output-format", "stream-json", "--verbose", "--restricted",
                         "--tools", str_join(turn->arena, tools, ","), "--strict-mcp-config",
                         "--disable-slash-commands"));
    turn_option(turn, "--model", turn->model);
    turn_option(turn, "--effort", attempt->effort);
    turn_option(turn, "--resume", attempt->session);
    if (attempt->fork_of)
        turn_args(turn, LIST("--resume", attempt->fork_of, "--fork-session"));
    carry_settings(turn);
    environment_set(turn->env, "CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"); /* so `@path` is text */

    /* It counts what the whole session has cost. */
    if (attempt->allowance && turn->seat->advisor.access != ACCESS_SIGNED_IN) {
        money charged = price_of(&attempt->who->price, &attempt->session_usage);
        double budget =
            money_to_usd(attempt->allowance) + fmax(money_to_usd(charged), turn->past.spent_usd);
        turn_option(turn, "--max-budget-usd",
                    js_dump(turn->arena, js_own(turn->arena, json_real(budget))));
    }
}

static void read_result(struct turn *turn, const json_t *event)
{
    turn_count_anthropic(turn, js_at(event, "usage"));
    /* This is a running total, which is of use only if its start is known. */
    if (!turn->attempt->session || turn->past.spent_usd > 0)
        turn->cost_usd = js_num(event, "total_cost_usd", 0) - turn->past.spent_usd;
    turn_unsay(turn);

    const char *text = js_str(event, "result"), *reason = js_str(event, "stop_reason");
    if (str_eq(js_str(event, "subtype"), "error_max_budget_usd")) {
        turn_finish(turn, STATUS_ERROR);
    } else if (js_true(event, "is_error") && !str_eq(reason, "refusal")) {
        turn_complain(turn, text ? text : js_str(event, "errors.0"),
                      js_int(event, "api_error_status", 0));
    } else {
        turn_say(turn, text);
        turn_finish(turn, turn_status_for(reason));
    }
}

static void read_event(struct turn *turn, const json_t *event)
{
    const char *type = js_str(event, "type"), *subtype = js_str(event, "subtype");
    if (str_eq(type, "system") && str_eq(subtype, "init")) {
        turn_session(turn, js_str(event, "session_id"));
        outcome_check_tools(turn, js_at(event, "tools"), tools);
    } else if (str_eq(subtype, "api_retry")) {
        outcome_check_retry(turn, js_str(event, "error"), js_int(event, "error_status", 0));
    } else if (str_eq(type, "assistant") && !js_at(event, "error")) {
        js_each (block, js_at(event, "message.content"))
            if (str_eq(js_str(block, "type"), "tool_use"))
                turn_use(turn, js_str(block, "name"), js_at(block, "input"));
            else
                turn_say(turn, js_str(block, "text"));
    } else if (str_eq(type, "result")) {
        read_result(turn, event);
    }
}

const struct agent agent_claude = {
    .name = "claude",
    .oldest = "2.1.0",
    .install = "run `npm install -g @anthropic-ai/claude-code`",
    .sign_in = "run `claude auth login`",
    .places = LIST(HOME_VARIABLE),
    .keeps_to_folder = true,
    .home_variable = HOME_VARIABLE,
    .usual_home = ".claude",
    .sign = "CLAUDECODE",
    .withheld = LIST("CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_MESSAGING_*",
                     "CLAUDE_CODE_SESSION_*", "CLAUDE_CODE_SSE_PORT", "CLAUDE_PROJECT_DIR"),
    .find_access = find_access,
    .list_models = list_models,
    .transcript = "projects/*/SESSION.jsonl",
    .recall = recall,
    .prepare = prepare,
    .read = read_event,
};
