/* consult run, and consult workflows. */
#include <unistd.h>

#include "base/str.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/hosted.h"
#include "cli/render.h"
#include "cli/table.h"
#include "ops/table.h"
#include "os/file.h"

#define CONTEXT_LIMIT (5 * MIB)

void render_outputs(struct cli *cli, const json_t *result)
{
    bool several = js_at(result, "outputs.1");
    js_each (output, js_at(result, "outputs")) {
        if (several)
            console_say(&cli->out, "%s%s" BOLD YELLOW "%s" PLAIN DIM " (%s)" PLAIN "\n",
                        output_index ? "\n" : "", cli->out.has_colour ? "" : "# ",
                        js_str_or(output, "label", ""), js_str_or(output, "model_id", ""));
        render_markdown(cli, js_str_or(output, "text", ""));
    }
    if (js_str(result, "notice"))
        console_say(&cli->err, YELLOW "%s" PLAIN, js_str(result, "notice"));
    js_each (note, js_at(result, "diagnostics"))
        console_say(&cli->err, YELLOW "%s" PLAIN, json_string_value(note));
    render_footer(cli, result);
}

static const char *read_context(struct arena *arena, const char *path, struct error *err)
{
    if (!str_eq(path, "-"))
        return file_read_text(arena, path, CONTEXT_LIMIT, err);
    struct buf bytes = {0};
    int status = file_read_fd(STDIN_FILENO, "Standard input", CONTEXT_LIMIT, &bytes, err);
    const char *text = status < 0 ? NULL : text_decode(arena, buf_text(&bytes), bytes.length, NULL);
    buf_release(&bytes);
    if (status == 0 && !text)
        error_set(err, ERROR_INVALID_INPUT, "Standard input is not text. Give --context text.");
    return text;
}

static int run_workflow(struct cli *cli, const json_t *given)
{
    json_t *args = js_own(cli->arena, json_deep_copy(given));
    const char *path = js_str(given, "context");
    struct error err;
    const char *context = path ? read_context(cli->arena, path, &err) : NULL;
    if (path && !context)
        return cli_fail(cli, &err);
    js_set_optional(args, "context", context);
    return cli_perform(cli, &op_run_workflow, args, render_run);
}

static const struct param *const run_params[] = {
    &(const struct param){.name = "workflow", .required = true, .help = "The workflow"},
    &(const struct param){.name = "prompt", .help = "The request, which every consultant sees"},
    &(const struct param){.name = "context",
                          .help = "A file that holds the conversation or other text; - for stdin"},
    &param_effort,
    &param_max_output_tokens,
    RUN_PARAMS,
    NULL,
};

const struct command command_run = {
    .name = "run",
    .words = {{"WORKFLOW", "workflow", 0},
              {"PROMPT", "prompt", WORD_OPTIONAL | WORD_REST | WORD_STDIN}},
    .summary = "Run a workflow: stages of consultants, each building on the last",
    .params = run_params,
    .run = run_workflow,
    .examples = {"run pre-mortem \"We move billing to the new queue on Friday\"",
                 "run review --context plan.md"},
};

static void render_workflows(struct cli *cli, const json_t *result)
{
    struct table table = {.align = "lrrl", .has_header = true};
    table_row(&table, "Workflow", "Stages", "Calls", "Description");
    js_each (each, js_at(result, "workflows"))
        table_row(&table, js_str(each, "name"), js_dump(cli->arena, js_at(each, "stages")),
                  js_dump(cli->arena, js_at(each, "calls")), js_str(each, "description"));
    render_table(cli, &table);
}

static int run_workflows(struct cli *cli, const json_t *args)
{
    if (js_true(args, "hosted"))
        return hosted_serve(cli);
    return cli_perform(cli, &op_list_workflows, NULL, render_workflows);
}

const struct command command_workflows = {
    .name = "workflows",
    .summary = "List the workflows",
    .params = PARAMS(&(const struct param){
        .name = "hosted",
        .type = PARAM_BOOLEAN,
        .help = "For Pi's extension: take a request on stdin, and answer in lines of JSON"}),
    .run = run_workflows,
    .examples = {"workflows"},
};
