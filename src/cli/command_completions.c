/* `consult completions`: the scripts, and the names that they ask for as the user types. */
#include <string.h>

#include "base/str.h"
#include "catalog/panel.h"
#include "cli/command.h"
#include "cli/completion.h"
#include "ops/setting.h"
#include "ops/table.h"
#include "setup/host.h"

static const struct param shell = {
    .name = "shell",
    .choices = completion_shells,
    .help = "The shell to print a script for",
};

static const struct param names = {
    .name = "names",
    .choices = (const char *const[]){"models", "agents", "tiers", "stances", "workflows",
                                     "providers", "hosts", "settings", "tools", "commands", NULL},
    .help = "Print these names instead, one a line",
};

static void add_lines(struct buf *out, const char *prefix, const char *const *list)
{
    for (; *list; list++)
        buf_printf(out, "%s%s\n", prefix, *list);
}

/* Only files are read: no server or agent CLI is asked what it has, so a Tab never waits. */
static void add_configured(struct cli *cli, const char *kind, struct buf *out)
{
    struct error ignored;
    const char *home = engine_home(cli->engine);
    const struct catalog *catalog = catalog_load(cli->arena, home, &ignored);
    catalog = catalog ? catalog : catalog_built_in(cli->arena, home);
    add_lines(out, "",
              str_eq(kind, "tiers") ? panel_tier_names(catalog) : catalog_names(catalog, kind));
    if (str_eq(kind, "models"))
        add_lines(out, "cli/", catalog_names(catalog, "agents"));
    if (str_eq(kind, "agents"))
        add_lines(out, "", catalog_names(catalog, "models"));
}

static void add_names(struct cli *cli, const char *kind, struct buf *out)
{
    if (str_eq(kind, "hosts")) {
        for (const struct host *host = hosts; host->name; host++)
            buf_printf(out, "%s\n", host->name);
    } else if (str_eq(kind, "settings")) {
        for (const struct setting *setting = setting_table; setting->key; setting++)
            buf_printf(out, "%s\n", setting->key);
    } else if (str_eq(kind, "tools")) {
        for (const struct op *const *op = ops; *op; op++)
            buf_printf(out, "%s\n", (*op)->name);
    } else if (str_eq(kind, "commands")) {
        for (const struct command *const *row = commands; *row; row++)
            if (!strchr((*row)->name, ' '))
                buf_printf(out, "%s\n", (*row)->name);
    } else {
        add_configured(cli, kind, out);
    }
}

static int run_completions(struct cli *cli, const json_t *args)
{
    const char *chosen = js_str(args, shell.name), *kind = js_str(args, names.name);
    if (!chosen == !kind) {
        struct error err;
        error_set(&err, ERROR_INVALID_INPUT, "Name a shell (%s) or give --names, but not both.",
                  str_join(cli->arena, completion_shells, ", "));
        return cli_fail(cli, &err);
    }
    struct buf out = {0};
    if (chosen)
        buf_puts(&out, completion_script(cli->arena, chosen));
    else
        add_names(cli, kind, &out);
    console_print(&cli->out, buf_finish(&out, cli->arena));
    return EXIT_DONE;
}

const struct command command_completions = {
    .name = "completions",
    .words = {{"bash|zsh|fish", "shell", WORD_OPTIONAL}},
    .summary = "Print a shell's completion script",
    .params = PARAMS(&shell, &names),
    .run = run_completions,
    .examples = {"completions bash > ~/.local/share/bash-completion/completions/consult",
                 "completions fish > ~/.config/fish/completions/consult.fish"},
};
