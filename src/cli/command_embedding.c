/* docs setup and docs embed, and how their results read. */
#include "base/format.h"
#include "base/str.h"
#include "cli/command.h"
#include "os/path.h"

static void render_embedded(struct cli *cli, const json_t *result)
{
    int64_t embedded = js_int(result, "embedded", 0), remaining = js_int(result, "remaining", 0);
    if (embedded)
        console_say(&cli->out, "Embedded %s with %s.",
                    format_count(cli->arena, embedded, "passage"),
                    js_str_or(result, "embedder", ""));
    if (remaining)
        console_say(&cli->out,
                    YELLOW "%s to go." PLAIN " Unless another consult is at work on that, run "
                           "`consult docs embed`.",
                    format_count(cli->arena, remaining, "passage"));
    else if (!embedded)
        console_say(&cli->out, "No stored text is waiting to be embedded.");
}

static void render_installed(struct cli *cli, const json_t *result)
{
    const char *model = js_str_or(result, "model", "");
    const char *folder = path_display(cli->arena, js_str_or(result, "folder", ""));
    if (js_true(result, "changed"))
        console_say(&cli->out, GREEN "Installed" PLAIN " %s in %s.", model, folder);
    else
        console_say(&cli->out, "%s is already installed in %s.", model, folder);
    if (!str_eq(model, js_str(result, "embedder")))
        console_say(&cli->out, "Your settings choose %s, so search uses that instead.",
                    js_str_or(result, "embedder", ""));
    render_embedded(cli, result);
}

const struct command command_docs_setup = {
    .name = "docs setup",
    .op = "install_embedder",
    .render = render_installed,
    .examples = {"docs setup", "docs setup --from https://hub.example.com",
                 "docs setup --from ~/Downloads/minilm"},
};

const struct command command_docs_embed = {
    .name = "docs embed",
    .op = "embed_documents",
    .render = render_embedded,
    .examples = {"docs embed"},
};
