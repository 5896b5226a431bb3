/* Google's Gemini CLI. No approval mode is read-only, so an administrator's policy holds it. */
#include <string.h>

#include "backends/agents/environment.h"
#include "backends/agents/files.h"
#include "backends/agents/outcome.h"
#include "base/embed.h"
#include "base/str.h"
#include "catalog/dotenv.h"
#include "os/file.h"
#include "os/system.h"

#define HOME_VARIABLE "GEMINI_CLI_HOME"
#define KEY_VARIABLE "GEMINI_API_KEY"

static const char *own_path(const struct seat *seat, const char *name)
{
    return seat_path(seat, HOME_VARIABLE, ".", arena_printf(seat->arena, ".gemini/%s", name));
}

/* It skips the user's own .env along with the project's settings, so that is carried over. */
static void carry_variables(struct seat *seat, bool with_keys)
{
    const char *text = files_text(seat->arena, own_path(seat, ".env")), *name;
    json_t *value, *variables = dotenv_parse(seat->arena, text ? text : "");
    json_object_foreach (variables, name, value) {
        if (environment_get(seat->env, name) ||
            !(str_starts(name, "GEMINI_") || str_starts(name, "GOOGLE_")))
            continue;
        if (!environment_names_secret(name))
            environment_set(seat->env, name, json_string_value(value));
        else if (with_keys)
            seat_give_key(seat, name, json_string_value(value));
    }
}

static void find_access(struct seat *seat)
{
    const json_t *settings = files_json(seat->arena, own_path(seat, "settings.json"));
    const char *method = js_str(settings, "security.auth.selectedType");
    const char *model = seat->model ? seat->model : js_str(settings, "model.name");
    bool by_account = str_eq(method, "oauth-personal");
    carry_variables(seat, !by_account);
    environment_set(seat->env, "GEMINI_CLI_NO_RELAUNCH", "true"); /* which halves its start */
    environment_set(seat->env, "NO_BROWSER", "true");

    model = str_starts(model, "gemini-") ? model : NULL;
    if (by_account &&
        (file_exists(own_path(seat, "oauth_creds.json")) ||
         js_str(files_json(seat->arena, own_path(seat, "google_accounts.json")), "active"))) {
        seat_grant(seat, ACCESS_SIGNED_IN, "gemini", model);
    } else if (by_account) {
        seat_refuse(seat, "gemini is not signed in. To sign in, %s.", seat->agent->sign_in);
    } else if (method && !str_eq(method, "gemini-api-key")) {
        seat_pass(seat, "GOOGLE_API_KEY");
        seat_pass(seat, "GOOGLE_APPLICATION_CREDENTIALS");
        seat_grant(seat, ACCESS_OWN_SETUP, "gemini", model);
    } else if (environment_get(seat->env, KEY_VARIABLE)) {
        seat_grant(seat, ACCESS_OWN_SETUP, "gemini", model);
    } else {
        seat_use_key(seat, "gemini", KEY_VARIABLE, model);
    }
}

/* Each begins a line such as "gemini-2.5-pro (gemini-2.5-pro)". */
static void list_models(const struct seat *seat, json_t *names)
{
    for (const char **line = seat_lines(seat, LIST("--list-models")); *line; line++)
        if (str_starts(*line, "gem"))
            js_push(names, js_text(str_split(seat->arena, *line, ' ')[0]));
}

/*
 * With the variable false, it starts without the project's settings even if the user trusts them;
 * --skip-trust then lets it run. It would still fill unset variables from the project's .env.
 */
static void distrust_project(struct turn *turn)
{
    environment_set(turn->env, "GEMINI_CLI_TRUST_WORKSPACE", "false");
    turn_args(turn, LIST("--skip-trust"));
    for (const char *const *name =
             LIST(KEY_VARIABLE, "GOOGLE_API_KEY", "GOOGLE_GEMINI_BASE_URL",
                  "GOOGLE_VERTEX_BASE_URL", "CODE_ASSIST_ENDPOINT", "GEMINI_SYSTEM_MD",
                  "GEMINI_WRITE_SYSTEM_MD", "GEMINI_TELEMETRY_OUTFILE");
         *name; name++)
        if (!environment_get(turn->env, *name))
            environment_set(turn->env, *name, "");
}

static void prepare(struct turn *turn, const json_t *survey)
{
    (void)survey;
    struct arena *arena = turn->arena;
    const char *policies = system_admin_folder(arena, "gemini-cli/policies", "GeminiCli/policies");
    for (const char **name = file_list(arena, policies); *name; name++)
        if (str_ends(*name, ".toml"))
            outcome_unsafe(turn,
                           "it ignores consult's policy because this machine "
                           "has its own, in %s. Ask another panellist.",
                           policies);
    if (strchr(files_own(turn->seat->catalog, ""), ','))
        outcome_unsafe(turn, "it cannot read a policy whose path has a comma. Set CONSULT_HOME to "
                             "a folder without one.");
    distrust_project(turn);
    environment_set(turn->env, "GEMINI_SANDBOX", "false"); /* a container would lack the policy */
    turn_args(turn, LIST("--output-format", "stream-json", "--approval-mode", "default",
                         "--allowed-mcp-server-names", "none", "--extensions", "none"));
    turn_option_file(turn, "--admin-policy", "gemini-policy.toml",
                     embed_text("agents/gemini-policy.toml"));
    turn_option(turn, "--model", turn->model);
    turn_option(turn, "--resume", turn->attempt->session);
}

static void read_result(struct turn *turn, const json_t *event)
{
    struct counts counts = {
        .input = js_num(event, "stats.input_tokens", 0),
        .cached = js_num(event, "stats.cached", 0),
        .output = js_num(event, "stats.output_tokens", 0),
    };
    /* Only the total shows its thinking. */
    counts.reasoning =
        MAX(js_num(event, "stats.total_tokens", 0) - counts.input - counts.output, 0);
    counts.output += counts.reasoning;
    turn_count(turn, counts);
    if (str_eq(js_str(event, "status"), "success"))
        turn_finish(turn, STATUS_OK);
    else
        turn_complain(turn, js_str(event, "error.message"), 0);
}

static void read_event(struct turn *turn, const json_t *event)
{
    const char *type = js_str(event, "type");
    turn_session(turn, js_str(event, "session_id"));
    if (str_eq(type, "message") && str_eq(js_str(event, "role"), "assistant"))
        turn_say(turn, js_str(event, "content"));
    else if (str_eq(type, "tool_use"))
        turn_use(turn, js_str(event, "tool_name"), js_at(event, "parameters"));
    else if (str_eq(type, "result"))
        read_result(turn, event);
}

const struct agent agent_gemini = {
    .name = "gemini",
    .oldest = "0.70.0",
    .install = "run `npm install -g @google/gemini-cli`",
    .sign_in = "run `gemini` and type /auth",
    .places = LIST(HOME_VARIABLE),
    .mentions = MENTIONS_ANYWHERE,
    .retry_mark = "Retrying with backoff...",
    .sign = "GEMINI_CLI",
    .withheld = LIST("GEMINI_CLI", "GEMINI_CLI_IDE_*", "GEMINI_CLI_TRUST_WORKSPACE"),
    .find_access = find_access,
    .list_models = list_models,
    .prepare = prepare,
    .read = read_event,
};
