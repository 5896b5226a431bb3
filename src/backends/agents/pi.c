/* Pi. It is given only the tools that read, and exits with 0 even when its provider has failed. */
#include "backends/agents/files.h"
#include "backends/agents/outcome.h"
#include "backends/agents/vendors.h"
#include "base/str.h"

#define HOME_VARIABLE "PI_CODING_AGENT_DIR"
#define NO_EXTENSIONS "--no-extensions", "--no-mcp", "--no-skills", "--no-approve"

static json_t *own_file(const struct seat *seat, const char *name)
{
    return files_json(seat->arena, seat_own_path(seat, name));
}

static void find_access(struct seat *seat)
{
    const json_t *settings = own_file(seat, "settings.json");
    const char *provider = js_str(settings, "defaultProvider");
    if (!seat->model && provider && js_str(settings, "defaultModel"))
        seat->model =
            arena_printf(seat->arena, "%s/%s", provider, js_str(settings, "defaultModel"));
    struct vendors vendors = {
        .stored = own_file(seat, "auth.json"),
        .configured = js_at(own_file(seat, "models.json"), "providers"),
        .google_key = "GEMINI_API_KEY",
    };
    const char *moved = vendors_find_access(seat, &vendors);
    if (moved)
        seat_refuse(seat,
                    "The key for %s is for a server other than the vendor's, which pi does not "
                    "know of. Set providers.%s.baseUrl in pi's models.json.",
                    moved, moved);
}

/* A table whose first columns are the provider and the model. */
static void list_models(const struct seat *seat, json_t *names)
{
    const char **lines = seat_lines(seat, LIST(NO_EXTENSIONS, "--list-models"));
    if (!str_starts(*lines, "provider "))
        return;
    while (*++lines) {
        const char **cells = str_split(seat->arena, *lines, ' ');
        if (cells[1])
            js_push(names, js_text(arena_printf(seat->arena, "%s/%s", cells[0], cells[1])));
    }
}

static void prepare(struct turn *turn, const json_t *survey)
{
    (void)survey;
    turn_args(turn, LIST("--mode", "json", "--tools", "read,grep,find,ls", NO_EXTENSIONS,
                         "--no-prompt-templates"));
    turn_option(turn, "--model", turn->model);
    turn_option(turn, "--thinking", turn->attempt->effort);
    turn_option(turn, "--session", turn->attempt->session);
}

static void read_message(struct turn *turn, const json_t *message)
{
    struct counts counts = {
        .cached = js_num(message, "usage.cacheRead", 0),
        .cache_write = js_num(message, "usage.cacheWrite", 0),
        .output = js_num(message, "usage.output", 0),
        .reasoning = js_num(message, "usage.reasoning", 0),
    };
    counts.input = js_num(message, "usage.input", 0) + counts.cached + counts.cache_write;
    turn_count(turn, counts);
    turn->cost_usd += js_num(message, "usage.cost.total", 0);

    turn_unsay(turn);
    js_each (block, js_at(message, "content"))
        turn_say(turn, js_str(block, "text"));
    const char *reason = js_str(message, "stopReason");
    if (str_eq(reason, "error") || str_eq(reason, "aborted"))
        turn_complain(turn, js_str(message, "errorMessage"), 0);
    else
        turn_finish(turn, turn_status_for(reason));
    turn->finished = false; /* it may yet call a tool, or try again */
}

static void read_event(struct turn *turn, const json_t *event)
{
    const char *type = js_str(event, "type");
    if (str_eq(type, "session"))
        turn_session(turn, js_str(event, "id"));
    else if (str_eq(type, "tool_execution_start"))
        turn_use(turn, js_str(event, "toolName"), js_at(event, "args"));
    else if (str_eq(type, "message_end") && str_eq(js_str(event, "message.role"), "assistant"))
        read_message(turn, js_at(event, "message"));
    else if (str_eq(type, "auto_retry_start"))
        outcome_check_retry(turn, js_str(event, "errorMessage"), 0);
    else if (str_eq(type, "agent_settled"))
        turn->finished = true;
}

const struct agent agent_pi = {
    .name = "pi",
    .oldest = "1.10.0",
    .install = "run `npm install -g @earendil-works/pi-coding-agent`",
    .sign_in = "run `pi auth login PROVIDER`",
    .places = LIST(HOME_VARIABLE),
    .home_variable = HOME_VARIABLE,
    .usual_home = ".pi/agent",
    .sign = "PI_CODING_AGENT",
    .withheld = LIST("PI_CODING_AGENT"),
    .find_access = find_access,
    .list_models = list_models,
    .prepare = prepare,
    .read = read_event,
};
