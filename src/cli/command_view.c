/* `consult view`: a run's report, as a file. */
#include "cli/command.h"
#include "cli/result.h"
#include "ops/table.h"
#include "os/browser.h"
#include "web/report/page.h"

static const struct param open_it = {
    .name = "open",
    .type = PARAM_BOOLEAN,
    .help = "Open it in the browser too",
};

static void render_path(struct cli *cli, const json_t *result)
{
    console_print(&cli->out, arena_printf(cli->arena, "%s\n", js_str_or(result, "path", "")));
}

static int run_view(struct cli *cli, const json_t *args)
{
    json_t *result = js_own(cli->arena, json_object());
    js_copy(result, args, "run_id");
    const json_t *detail = cli_watch(cli, &op_describe_run, result);
    if (result_is_failure(detail))
        return cli_present(cli, &op_describe_run, detail, NULL);

    struct error err;
    const char *path = report_save(cli->arena, engine_home(cli->engine), detail, &err);
    if (!path)
        return cli_fail(cli, &err);
    js_copy(result, js_at(detail, "run"), "run_id");
    js_set_str(result, "path", path);
    /* The report is written, so a machine with no browser is no failure. */
    if (js_true(args, "open") && browser_open(path, &err) < 0)
        console_say(&cli->err, "%s", err.message);
    return cli_present(cli, &op_describe_run, result, render_path);
}

const struct command command_view = {
    .name = "view",
    .words = {{"ID", "run_id", 0}},
    .summary = "Write a run's report as one HTML file",
    .params = PARAMS(&param_run_id, &open_it),
    .run = run_view,
    .examples = {"view last --open"},
};
