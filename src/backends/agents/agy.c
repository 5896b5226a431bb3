/*
 * Google's Antigravity. This has met only a stand-in, so it relies on no one guard: the turn is
 * given strict settings, and is refused if the user's own would be unsafe without them.
 */
#include "backends/agents/files.h"
#include "backends/agents/outcome.h"
#include "base/embed.h"
#include "base/str.h"
#include "os/file.h"
#include "os/path.h"

static const char *settings_path(const struct seat *seat)
{
    return seat_path(seat, NULL, ".gemini/antigravity-cli", "settings.json");
}

/* How it keeps a sign-in is not published, so one that lists its models is taken to have one. */
static void find_access(struct seat *seat)
{
    const json_t *settings = files_json(seat->arena, settings_path(seat));
    if (str_eq(js_str(settings, "modelProvider"), "gemini"))
        seat_use_key(seat, "gemini", "GEMINI_API_KEY", seat->model);
    else if (*seat_lines(seat, LIST("models")))
        seat_grant(seat, ACCESS_SIGNED_IN, "gemini", seat->model);
    else
        seat_refuse(seat, "agy is not signed in. To sign in, %s.", seat->agent->sign_in);
}

static void list_models(const struct seat *seat, json_t *names)
{
    for (const char **line = seat_lines(seat, LIST("models")); *line; line++)
        if (!str_ends(*line, ":") && !str_ends(*line, "..."))
            js_push(names, js_text(str_split(seat->arena, *line, '\t')[0]));
}

/* Whether a rule such as "command(git)" only reads, or is overruled by "command(*)" in `deny`. */
static bool is_harmless(struct arena *arena, const char *rule, const json_t *settings)
{
    const char *kind = rule ? str_split(arena, rule, '(')[0] : NULL;
    const char **denied = js_names(arena, js_at(settings, "permissions.deny"));
    return kind && (str_starts(kind, "read_") ||
                    str_index(denied, arena_printf(arena, "%s(*)", kind)) >= 0);
}

static void check_settings(struct turn *turn)
{
    const char *path = settings_path(turn->seat), *shown = path_display(turn->arena, path);
    const json_t *settings = files_json(turn->arena, path);
    if (file_exists(path) && !json_is_object(settings))
        outcome_unsafe(turn, "%s cannot be read as JSON. Mend it.", shown);
    const json_t *mode = js_at(settings, "toolPermission");
    if (mode && str_index(LIST("strict", "request-review"), json_string_value(mode)) < 0)
        outcome_unsafe(turn, "%s lets tools run unasked. Set toolPermission to \"request-review\".",
                       shown);
    js_each (rule, js_at(settings, "permissions.allow"))
        if (!is_harmless(turn->arena, json_string_value(rule), settings))
            outcome_unsafe(turn, "%s allows %s. Remove that from permissions.allow.", shown,
                           js_dump(turn->arena, rule));
}

static void prepare(struct turn *turn, const json_t *survey)
{
    (void)survey;
    check_settings(turn);
    outcome_check_project(turn,
                          *files_of_project(turn->arena, turn->attempt->cwd,
                                            LIST(".agents/hooks.json", ".agents/mcp_config.json",
                                                 ".agents/plugins")));
    const json_t *strict = js_read(turn->arena, embed_text("agents/agy-settings.json"));
    turn_args(turn, LIST("--input-format", "stream-json", "--output-format", "stream-json",
                         "--disable-slash-commands", "--print-timeout", "24h", "--settings",
                         js_dump(turn->arena, strict)));
    turn_option(turn, "--model", turn->model);
    turn_option(turn, "--effort", turn->attempt->effort);
    turn_option(turn, "--conversation", turn->attempt->session);

    json_t *line = json_pack("{s:s, s:{s:s, s:o}}", "event", "user", "message", "role", "user",
                             "content", js_text(turn->prompt));
    turn->prompt =
        arena_printf(turn->arena, "%s\n", js_dump(turn->arena, js_own(turn->arena, line)));
}

static void read_result(struct turn *turn, const json_t *result)
{
    turn_count(turn, (struct counts){.input = js_num(result, "usage.input_tokens", 0),
                                     .output = js_num(result, "usage.output_tokens", 0)});
    if (!str_eq(js_str(result, "status"), "SUCCESS")) {
        turn_complain(turn, js_str_or(result, "error", js_str(result, "error.message")), 0);
        return;
    }
    turn_unsay(turn);
    turn_say(turn, js_str(result, "response"));
    turn_finish(turn, STATUS_OK);
}

static void read_event(struct turn *turn, const json_t *event)
{
    /* Reports differ on whether the fields are beside the event's name or under it. */
    const char *type = js_str_or(event, "event", "");
    const json_t *body = json_object_get(event, type) ? json_object_get(event, type) : event;
    turn_session(turn, js_str_or(body, "conversation_id", js_str(event, "conversation_id")));
    if (str_eq(type, "result"))
        read_result(turn, body);
    else if (js_str(body, "tool_name"))
        turn_use(turn, js_str(body, "tool_name"), NULL);
    else
        turn_say(turn, js_str(body, "text_delta"));
}

const struct agent agent_agy = {
    .name = "agy",
    .oldest = "1.5.0",
    .install = "get the Antigravity CLI from antigravity.google",
    .sign_in = "run `agy`",
    .mentions = MENTIONS_ANYWHERE,
    .find_access = find_access,
    .list_models = list_models,
    .prepare = prepare,
    .read = read_event,
};
