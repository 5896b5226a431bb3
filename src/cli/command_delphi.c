#include "base/str.h"
#include "cli/command.h"
#include "cli/render.h"

void render_delphi(struct cli *cli, const json_t *result)
{
    const char *synthesis = js_str(result, "synthesis"), *format = js_str(result, "format");
    struct buf text = {0};
    if (str_eq(format, "json"))
        js_write(&text, result, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    else
        buf_puts(&text, synthesis ? synthesis : js_str_or(result, "partial_reason", ""));
    buf_putc(&text, '\n');
    if (str_eq(format, "markdown"))
        render_markdown(cli, buf_finish(&text, cli->arena));
    else
        console_print(&cli->out, buf_finish(&text, cli->arena));
    render_footer(cli, result);
}

const struct command command_delphi = {
    .name = "delphi",
    .words = {{"QUESTION", "question", WORD_REST | WORD_STDIN}},
    .op = "delphi_query",
    .render = render_run,
    .examples = {"delphi \"Should we split the monolith?\" --preset quick",
                 "delphi \"Is this design safe?\" -f design.md --expertise security "
                 "--diverse-personas"},
};

const struct command command_factcheck = {
    .name = "factcheck",
    .words = {{"CLAIM", "claim", WORD_REST | WORD_STDIN}},
    .op = "delphi_factcheck",
    .render = render_run,
    .examples = {"factcheck \"SQLite allows only one writer at a time\""},
};
