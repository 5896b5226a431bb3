/* install and uninstall, and how their results read. */
#include <string.h>

#include "base/format.h"
#include "base/str.h"
#include "cli/command.h"
#include "cli/command_keys.h"
#include "cli/prompt.h"
#include "cli/ui.h"
#include "ops/table_install.h"
#include "os/env.h"

static const struct {
    const char *action, *done, *planned;
} phrases[] = {
    {"added", GREEN "registered in", "would be registered in"},
    {"updated", GREEN "updated in", "would be updated in"},
    {"replaced", GREEN "swapped in", "would be swapped in"},
    {"removed", GREEN "removed from", "would be removed from"},
    {"restored", GREEN "swapped back in", "would be swapped back in"},
    {"unchanged", "nothing to change in", "nothing to change in"},
};

static void print_diff(struct cli *cli, const char *diff)
{
    while (*diff) {
        int length = (int)strcspn(diff, "\n");
        const char *colour = *diff == '+' ? GREEN : *diff == '-' ? RED : DIM;
        console_print(&cli->out,
                      arena_printf(cli->arena, "  %s%.*s" PLAIN "\n", colour, length, diff));
        diff += length + (diff[length] == '\n');
    }
}

static void print_host(struct cli *cli, const json_t *host, bool dry_run)
{
    const char *title = js_str_or(host, "title", "");
    if (js_str(host, "problem")) {
        console_say(&cli->out, BOLD "%s:" PLAIN YELLOW " left alone." PLAIN " %s", title,
                    js_str(host, "problem"));
        return;
    }
    for (size_t i = 0; i < COUNT(phrases); i++)
        if (str_eq(phrases[i].action, js_str(host, "action")))
            console_say(&cli->out, BOLD "%s:" PLAIN " %s" PLAIN " %s", title,
                        dry_run ? phrases[i].planned : phrases[i].done,
                        js_str_or(host, "file", ""));
    js_each (note, js_at(host, "notes"))
        console_say(&cli->out, "- %s", json_string_value(note));
    print_diff(cli, js_str_or(host, "diff", ""));
}

static void print_snippet(struct cli *cli, const json_t *snippet)
{
    struct buf text = {0};
    js_write(&text, snippet, JSON_INDENT(2));
    buf_putc(&text, '\n');
    console_say(&cli->out, "No coding agent or editor was found. To register consult by hand, "
                           "paste this into a host's MCP settings:\n");
    console_print(&cli->out, buf_finish(&text, cli->arena));
}

static void render_hosts(struct cli *cli, const json_t *result)
{
    bool dry_run = js_true(result, "dry_run");
    js_each (host, js_at(result, "hosts"))
        print_host(cli, host, dry_run);
    if (js_at(result, "snippet"))
        print_snippet(cli, js_at(result, "snippet"));
    else if (!json_array_size(js_at(result, "hosts")))
        console_say(&cli->out, "consult is registered with no host, so there is nothing to undo.");
    else if (dry_run)
        console_say(&cli->out, "\nThis was a dry run, so nothing was changed.");
    else if (json_array_size(js_at(result, "restart")))
        console_say(&cli->out, "\nRestart these to take up the change: %s.",
                    format_names(cli->arena, js_at(result, "restart")));
    js_each (warning, js_at(result, "warnings"))
        console_say(&cli->err, YELLOW "Warning:" PLAIN " %s", json_string_value(warning));
}

/* A script must be able to tell that a file was left alone. */
static int present(struct cli *cli, const struct op *op, const json_t *result)
{
    int code = cli_present(cli, op, result, render_hosts);
    return code == EXIT_DONE && !js_true(result, "complete") ? EXIT_FAILED : code;
}

static int offer_to_store(struct cli *cli, const json_t *variables)
{
    int code = EXIT_DONE;
    const char *question =
        arena_printf(cli->arena, "Store %s now, encrypted?", format_names(cli->arena, variables));
    if (!prompt_agrees(cli, question))
        return code;
    for (const char **name = js_names(cli->arena, variables); *name; name++)
        if (command_keys_store(cli, *name, env_get(*name)) != EXIT_DONE)
            code = EXIT_FAILED;
    return code;
}

static int offer_the_app(struct cli *cli)
{
    struct error ignored;
    bool has_nobody = js_at(cli_fetch(cli, "list_models", NULL, &ignored), "hint") != NULL;
    const char *question = "There is no panellist to ask yet. Open the web app to add a key?";
    return has_nobody && prompt_agrees(cli, question) ? command_ui_open(cli, "providers")
                                                      : EXIT_DONE;
}

static int run_install(struct cli *cli, const json_t *args)
{
    const json_t *result = cli_watch(cli, &op_install, (json_t *)args);
    const json_t *shell_keys = js_at(result, "shell_keys");
    int code = present(cli, &op_install, result);
    if (!shell_keys || js_true(args, "dry_run") || !prompt_is_possible(cli))
        return code;
    int offered =
        json_array_size(shell_keys) ? offer_to_store(cli, shell_keys) : offer_the_app(cli);
    return code == EXIT_DONE ? offered : code;
}

static int run_uninstall(struct cli *cli, const json_t *args)
{
    return present(cli, &op_uninstall, cli_watch(cli, &op_uninstall, (json_t *)args));
}

const struct command command_install = {
    .name = "install",
    .words = {{"HOSTS", "hosts", WORD_OPTIONAL | WORD_REST}},
    .op = "install",
    .params = install_params,
    .run = run_install,
    .examples = {"install", "install claude zed --dry-run", "install --replace"},
};

const struct command command_uninstall = {
    .name = "uninstall",
    .words = {{"HOSTS", "hosts", WORD_OPTIONAL | WORD_REST}},
    .op = "uninstall",
    .params = uninstall_params,
    .run = run_uninstall,
    .examples = {"uninstall", "uninstall cursor"},
};
