/* settings, and how its result reads. */
#include "base/format.h"
#include "base/str.h"
#include "cli/command.h"
#include "cli/command_install.h"
#include "cli/render.h"
#include "cli/table.h"
#include "ops/table.h"

static const char *format_value(struct arena *arena, const json_t *value)
{
    if (json_is_null(value))
        return "(not set)";
    if (json_is_array(value) && !json_array_size(value))
        return "(none)";
    if (json_is_string(json_array_get(value, 0)))
        return format_names(arena, value);
    return json_is_string(value) ? json_string_value(value) : js_dump(arena, value);
}

static void print_all(struct cli *cli, const json_t *result)
{
    struct arena *arena = cli->arena;
    struct table table = {.align = "llll", .has_header = true};
    table_row(&table, "Setting", "Value", "Default", "Source");
    js_each (item, js_at(result, "settings")) {
        const json_t *value = js_at(item, "value"), *fallback = js_at(item, "default");
        table_row(&table, js_str(item, "key"), str_excerpt(arena, format_value(arena, value), 60),
                  str_excerpt(arena, format_value(arena, fallback), 40), js_str(item, "source"));
    }
    render_table(cli, &table);
    console_say(&cli->out, "\n" DIM "`consult settings KEY VALUE` changes one in %s." PLAIN,
                js_str_or(result, "file", ""));
}

/* Only the value goes to stdout, for scripts. */
static void print_one(struct cli *cli, const json_t *item)
{
    const json_t *value = js_at(item, "value");
    if (json_is_object(value))
        render_json(cli, value);
    else
        console_print(&cli->out, arena_printf(cli->arena, "%s\n", format_value(cli->arena, value)));
    if (js_str(item, "help"))
        console_say(&cli->err, DIM "%s. Default: %s. Source: %s." PLAIN, js_str(item, "help"),
                    format_value(cli->arena, js_at(item, "default")),
                    js_str_or(item, "source", ""));
}

static void print_change(struct cli *cli, const json_t *result, const json_t *item)
{
    const char *source = js_str_or(item, "source", "");
    console_say(&cli->out, "%s %s. " BOLD "%s" PLAIN " is %s.",
                js_true(result, "changed") ? "Changed" : "There was nothing to change in",
                js_str_or(result, "file", ""), js_str_or(item, "key", ""),
                format_value(cli->arena, js_at(item, "value")));
    if (str_starts(source, "CONSULT_"))
        console_say(&cli->err, YELLOW "Warning:" PLAIN " %s overrides the file. Unset it.", source);
    command_install_print_hooks(cli, result);
}

static void render_settings(struct cli *cli, const json_t *result)
{
    if (json_array_size(js_at(result, "settings")) > 1)
        print_all(cli, result);
    else if (js_at(result, "changed"))
        print_change(cli, result, js_at(result, "settings.0"));
    else
        print_one(cli, js_at(result, "settings.0"));
}

static int run_settings(struct cli *cli, const json_t *args)
{
    return command_install_present(cli, &op_settings, cli_watch(cli, &op_settings, (json_t *)args),
                                   render_settings);
}

const struct command command_settings = {
    .name = "settings",
    .words = {{"KEY", "key", WORD_OPTIONAL}, {"VALUE", "value", WORD_OPTIONAL}},
    .op = "settings",
    .run = run_settings,
    .examples = {"settings", "settings max_run_usd 2", "settings tiers.mine claude-opus,cli/codex",
                 "settings max_run_usd --unset"},
};
