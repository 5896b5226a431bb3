/* consult ask, consult sessions ask, and consult agents. */
#include "base/format.h"
#include "base/str.h"
#include "cli/command.h"
#include "cli/render.h"
#include "cli/table.h"
#include "ops/table.h"

static void advise_follow_up(struct cli *cli, const json_t *entry)
{
    if (js_str(entry, "session_id"))
        console_print(&cli->err,
                      arena_printf(cli->arena,
                                   DIM "To follow up: consult ask %s --resume %s \"QUESTION\"" PLAIN
                                       "\n",
                                   js_str_or(entry, "agent", ""), js_str(entry, "session_id")));
}

void render_answers(struct cli *cli, const json_t *result)
{
    if (js_str(result, "partial_reason"))
        console_say(&cli->out, YELLOW "%s" PLAIN "\n", js_str(result, "partial_reason"));
    if (js_str(result, "answer"))
        render_markdown(cli, js_str(result, "answer"));
    js_each (entry, js_at(result, "results")) {
        console_say(&cli->out, "%s%s" BOLD YELLOW "%s" PLAIN "\n", entry_index ? "\n" : "",
                    cli->out.has_colour ? "" : "# ", js_str_or(entry, "agent", ""));
        render_markdown(cli, js_str_or(entry, "answer", js_str_or(entry, "error", "")));
    }
    render_footer(cli, result);
    advise_follow_up(cli, result);
    js_each (entry, js_at(result, "results"))
        advise_follow_up(cli, entry);
}

static const struct param *const ask_params[] = {
    &(const struct param){.name = "agents",
                          .type = PARAM_MODELS,
                          .required = true,
                          .help = "Who to ask, with commas between"},
    &(const struct param){.name = "question", .required = true, .help = "The question"},
    &(const struct param){.name = "model", .help = "The agent CLI's model, if not its default"},
    &(const struct param){.name = "resume",
                          .help = "Go on with this session, from an earlier answer"},
    &param_attachments,
    &param_effort,
    &param_cwd,
    RUN_PARAMS,
    NULL,
};

static int run_ask(struct cli *cli, const json_t *given)
{
    json_t *args = js_own(cli->arena, json_deep_copy(given));
    bool several = js_at(args, "agents.1");
    struct error err;
    if (several && (js_at(args, "model") || js_at(args, "resume"))) {
        error_set(&err, ERROR_INVALID_INPUT,
                  "--model and --resume are for one panellist. Ask one at a time, or name models "
                  "as cli/AGENT/MODEL.");
        return cli_fail(cli, &err);
    }
    if (!several) {
        js_set_str(args, "agent", js_str(given, "agents.0"));
        js_set_optional(args, "session_id", js_str(given, "resume"));
        json_object_del(args, "agents");
        json_object_del(args, "resume");
    }
    return cli_perform(cli, several ? &op_ask_agents : &op_ask_agent, args, render_run);
}

const struct command command_ask = {
    .name = "ask",
    .words = {{"PANELLIST[,...]", "agents", 0}, {"QUESTION", "question", WORD_REST | WORD_STDIN}},
    .summary = "Ask an agent CLI or a model, in a conversation that can go on",
    .params = ask_params,
    .run = run_ask,
    .examples = {"ask codex \"Why does test_sync hang?\"",
                 "ask codex --resume SESSION \"And on macOS?\"",
                 "ask claude,gemini \"Is this lock needed?\""},
};

const struct command command_sessions_ask = {
    .name = "sessions ask",
    .words = {{"ID", "session_id", 0}, {"QUESTION", "question", WORD_REST | WORD_STDIN}},
    .op = "ask_session",
    .render = render_run,
    .examples = {"sessions ask ID \"Why did you drop the index?\""},
};

static void render_agents(struct cli *cli, const json_t *result)
{
    struct table table = {.align = "lll", .has_header = true};
    table_row(&table, "Agent", "Version", "State");
    js_each (agent, js_at(result, "agents"))
        table_row(&table, js_str(agent, "agent"), js_str(agent, "version"), js_str(agent, "note"));
    render_table(cli, &table);
    js_each (agent, js_at(result, "agents"))
        if (js_at(agent, "models.0"))
            console_say(&cli->out, "\n" BOLD "%s" PLAIN ": %s", js_str_or(agent, "agent", ""),
                        format_names(cli->arena, js_at(agent, "models")));
}

const struct command command_agents = {
    .name = "agents",
    .op = "list_agents",
    .render = render_agents,
    .examples = {"agents"},
};
