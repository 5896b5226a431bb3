/* consult sessions */
#include "cli/command.h"
#include "cli/render.h"
#include "cli/table.h"
#include "ops/table.h"
#include "os/clock.h"
#include "os/path.h"

static void render_sessions(struct cli *cli, const json_t *result)
{
    if (!js_at(result, "sessions.0")) {
        console_say(&cli->out, "There are no live sessions to show.");
        return;
    }
    struct table table = {.align = "llllll", .has_header = true};
    table_row(&table, "Session", "Agent", "Folder", "Branch", "Active", "Title");
    js_each (session, js_at(result, "sessions")) {
        const char *folder = path_display(cli->arena, js_str_or(session, "cwd", ""));
        int64_t active_ms = clock_from_iso(js_str(session, "last_active"));
        const char *active = clock_local(cli->arena, active_ms, "%d %b %H:%M");
        table_row(&table, js_str(session, "session_id"), js_str(session, "agent"), folder,
                  js_str(session, "branch"), active, js_str(session, "title"));
    }
    render_table(cli, &table);
}

static const struct param all = {
    .name = "all",
    .type = PARAM_BOOLEAN,
    .help = "Those on the whole machine, whatever the scope",
};

static int run_sessions(struct cli *cli, const json_t *args)
{
    const struct op *op = js_true(args, "all") ? &op_list_all_sessions : &op_list_sessions;
    return cli_perform(cli, op, js_own(cli->arena, json_object()), render_sessions);
}

const struct command command_sessions = {
    .name = "sessions",
    .summary = "Show the live sessions of Claude Code, Codex and Grok",
    .params = PARAMS(&all),
    .run = run_sessions,
    .examples = {"sessions", "sessions --all"},
};
