/* `consult sessions send`, and the hook through which agents get their messages. */
#include <unistd.h>

#include "cli/command.h"
#include "cli/render.h"
#include "ops/table.h"
#include "peers/hook_call.h"

static void render_sent(struct cli *cli, const json_t *result)
{
    render_message(cli, result);
    js_each (secret, js_at(result, "redacted"))
        console_say(&cli->err, "A secret on line %lld was left out (%s).",
                    (long long)js_int(secret, "line", 0), js_str_or(secret, "kind", ""));
}

const struct command command_sessions_send = {
    .name = "sessions send",
    .words = {{"ID", "session_id", 0}, {"MESSAGE", "message", WORD_REST | WORD_STDIN}},
    .op = "send_message",
    .render = render_sent,
    .examples = {"sessions send ID \"The migration is merged; rebase first.\""},
};

static int run_hook(struct cli *cli, const json_t *args)
{
    const struct hook_answer *answer = hook_answer(&(struct hook_call){
        .arena = cli->arena,
        .home = engine_home(cli->engine),
        .agent = js_str(args, "agent"),
        .moment = js_str(args, "moment"),
        .session = js_str(args, "session"),
        .input = STDIN_FILENO,
    });
    if (!answer)
        return EXIT_DONE;

    /* A copy, so that a write that fails does not become a failure of the host's hook. */
    struct console host = answer->alarm ? cli->err : cli->out;
    if (answer->alarm)
        console_print(&host, answer->alarm);
    else
        console_print_json(&host, answer->reply);
    if (host.failure)
        mailbox_put_back(&answer->mailbox, answer->delivery);
    return answer->alarm && !host.failure ? HOOK_ALARM_CODE : EXIT_DONE;
}

static const struct param agent = {.name = "agent", .help = "claude, codex or grok"};
static const struct param moment = {.name = "moment", .help = "tool, stop or wait"};
static const struct param session = {
    .name = "session",
    .help = "For `codex wait`: the session to wake once its turn ends",
};

const struct command command_hook = {
    .name = "hook",
    .words = {{"AGENT", "agent", 0}, {"MOMENT", "moment", 0}},
    .summary = "Hand an agent its messages (agents run this themselves)",
    .params = PARAMS(&agent, &moment, &session),
    .run = run_hook,
    .examples = {"hook claude tool < event.json"},
};
