#include <string.h>

#include "base/str.h"
#include "cli/command.h"
#include "cli/describe.h"
#include "cli/help.h"
#include "cli/log.h"
#include "cli/parse.h"
#include "cli/render.h"
#include "cli/serve.h"
#include "ops/arguments.h"

static const struct param *const call_params[] = {
    &(const struct param){.name = "tool", .help = "The operation to call: see below"},
    &(const struct param){.name = "arguments",
                          .help = "Its arguments, as one JSON object; - reads it from stdin"},
    NULL,
};

static const char *arguments_text(struct cli *cli, const struct op *op, const char *typed,
                                  struct error *err)
{
    if (str_eq(typed, "-"))
        return parse_stdin(cli->arena, err);
    if (typed && op_takes_secret(op))
        return fail_null(err, ERROR_INVALID_INPUT,
                         PARSE_NO_KEYS " Pipe the JSON to `consult call %s -`.", op->name);
    return typed ? typed : "{}";
}

static int run_call(struct cli *cli, const json_t *args)
{
    struct error err;
    const struct op *op = op_find(js_str_or(args, "tool", ""), &err);
    const char *text = op ? arguments_text(cli, op, js_str(args, "arguments"), &err) : NULL;
    json_t *arguments = text ? js_own(cli->arena, op_read_arguments(op, text, &err)) : NULL;
    return arguments ? cli_perform(cli, op, arguments, NULL) : cli_fail(cli, &err);
}

static const struct param *const serve_params[] = {
    &(const struct param){
        .name = "tools",
        .help = "The groups of tools to offer, with commas between",
    },
    &(const struct param){
        .name = "wait",
        .type = PARAM_NUMBER,
        .help = "Seconds until a call that is still running returns what it has so far",
        .max = 24 * 60 * 60,
    },
    &(const struct param){
        .name = "http",
        .help = "Serve MCP and JSON routes over HTTP, at HOST:PORT or a port on loopback",
    },
    NULL,
};

static int run_serve(struct cli *cli, const json_t *args)
{
    const char *groups = js_str(args, "tools"), *where = js_str(args, "http");
    double wait_s = js_num(args, "wait", -1);
    log_start(cli);
    return where ? command_serve_http(cli, where, groups, wait_s)
                 : command_serve(cli->engine, groups, wait_s);
}

static const struct param *const help_params[] = {
    &(const struct param){.name = "command", .help = "The command to explain"},
    NULL,
};

static int run_help(struct cli *cli, const json_t *args)
{
    struct error err;
    const char *name = js_str(args, "command");
    const struct command *command = name ? command_find(cli->arena, name, &err) : NULL;
    if (name && !command)
        return cli_fail(cli, &err);
    if (cli->json)
        console_print_json(&cli->out, command ? describe_command(cli->arena, command)
                                              : describe_program(cli->arena));
    else
        help_print(cli->arena, &cli->out, command);
    return EXIT_DONE;
}

const struct command *const commands[] = {
    &(const struct command){
        .name = "consult",
        .words = {{"QUESTION", "prompt", WORD_REST | WORD_STDIN}},
        .op = "consult",
        .render = render_run,
        .examples = {"\"Polars or DuckDB for 10 GB of Parquet?\"",
                     "\"Is this migration safe?\" -f migrate.sql -m claude-opus,gpt",
                     "\"What could this change break?\" --diff main --dry-run", "- < question.md"},
    },
    &(const struct command){
        .name = "panel",
        .words = {{"QUESTION", "prompt", WORD_REST | WORD_STDIN}},
        .op = "panel",
        .render = render_run,
        .examples = {"panel \"Why does this test hang?\" -f test_queue.py --tier quick"},
    },
    &(const struct command){
        .name = "synthesise",
        .words = {{"ID", "run_id", 0}},
        .op = "synthesise",
        .render = render_run,
        .examples = {"synthesise last --by-model gpt --rubric critique"},
    },
    &command_refine,
    &command_sequence,
    &command_vote,
    &command_delphi,
    &command_factcheck,
    &command_run,
    &command_workflows,
    &command_eval,
    &command_ask,
    &command_review,
    &command_tasks,
    &command_tasks_start,
    &command_tasks_show,
    &command_tasks_cancel,
    &command_chat,
    &command_chat_continue,
    &command_chat_end,
    &command_conversations,
    &command_docs,
    &command_docs_add,
    &command_docs_search,
    &command_docs_list,
    &command_docs_show,
    &command_docs_rm,
    &command_docs_move,
    &command_docs_folders,
    &command_docs_remember,
    &command_docs_memories,
    &command_docs_setup,
    &command_docs_embed,
    &(const struct command){
        .name = "runs",
        .op = "list_runs",
        .render = render_runs,
        .examples = {"runs --limit 5"},
    },
    &(const struct command){
        .name = "show",
        .words = {{"ID", "run_id", 0}, {"SLUG", "slug", WORD_OPTIONAL}},
        .summary = "Print a stored run, or one panellist's answer",
        .op = "get_run",
        .render = render_stored,
        .examples = {"show last", "show last claude-opus"},
    },
    &(const struct command){
        .name = "resume",
        .words = {{"ID", "run_id", 0}},
        .op = "resume_run",
        .render = render_run,
        .examples = {"resume last", "resume last --max-run-usd 10"},
    },
    &(const struct command){
        .name = "cancel",
        .words = {{"ID", "run_id", 0}},
        .op = "cancel_run",
        .render = render_message,
        .examples = {"cancel last"},
    },
    &command_view,
    &(const struct command){
        .name = "export",
        .words = {{"ID", "run_id", 0}, {"DIR", "dir", 0}},
        .op = "export_run",
        .render = render_export,
        .examples = {"export last decisions/storage"},
    },
    &(const struct command){
        .name = "ledger",
        .words = {{"today|DATE", "date", WORD_OPTIONAL}},
        .op = "ledger",
        .render = render_ledger,
        .examples = {"ledger", "ledger 2026-12-01 --json"},
    },
    &(const struct command){
        .name = "gc",
        .op = "gc",
        .render = render_gc,
        .examples = {"gc --older-than-days 7 --dry-run"},
    },
    &(const struct command){
        .name = "models",
        .op = "list_models",
        .render = render_models,
        .examples = {"models"},
    },
    &(const struct command){
        .name = "models refresh",
        .op = "refresh_models",
        .render = render_refresh,
        .examples = {"models refresh"},
    },
    &command_ui,
    &command_agents,
    &command_sessions,
    &command_sessions_send,
    &command_sessions_ask,
    &command_keys,
    &command_keys_list,
    &command_keys_set,
    &command_keys_rm,
    &command_keys_test,
    &command_keys_master,
    &command_keys_reset,
    &command_install,
    &command_uninstall,
    &command_settings,
    &command_doctor,
    &command_hook,
    &(const struct command){
        .name = "call",
        .words = {{"TOOL", "tool", 0}, {"JSON", "arguments", WORD_OPTIONAL}},
        .summary = "Call any operation with JSON, and print JSON: for scripts",
        .params = call_params,
        .run = run_call,
        .always_json = true,
        .examples = {"call get_run '{\"run_id\": \"last\"}'", "call panel - < arguments.json"},
    },
    &(const struct command){
        .name = "serve",
        .summary = "Serve the tools to a coding agent, by MCP on stdio or HTTP",
        .params = serve_params,
        .run = run_serve,
        .examples = {"serve", "serve --tools panels --wait 120", "serve --http 127.0.0.1:8765"},
    },
    &command_completions,
    &(const struct command){
        .name = "help",
        .words = {{"COMMAND", "command", WORD_OPTIONAL | WORD_REST}},
        .summary = "Explain a command and its flags; with --json, for programs",
        .params = help_params,
        .run = run_help,
        .examples = {"help panel", "help --json"},
    },
    NULL,
};
