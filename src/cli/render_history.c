#include "cli/render.h"

#include "base/format.h"
#include "base/str.h"
#include "cli/table.h"
#include "os/clock.h"
#include "os/path.h"

enum {
    TITLE_WIDTH = 60
};

const char *render_local_time(struct arena *arena, const char *iso)
{
    return clock_local(arena, clock_from_iso(iso), "%b %d %H:%M");
}

static const char *state_of(struct arena *arena, const json_t *run)
{
    const char *state = js_str_or(run, "state", "");
    if (js_true(run, "dry_run"))
        return DIM "dry run" PLAIN;
    if (str_eq(state, "done"))
        return js_true(run, "partial") ? YELLOW "partial" PLAIN : GREEN "done" PLAIN;
    const char *style = str_eq(state, "running") ? CYAN : str_eq(state, "failed") ? RED : YELLOW;
    return arena_printf(arena, "%s%s" PLAIN, style, state);
}

static const char *title_of(struct arena *arena, const json_t *run)
{
    return layout_cut(arena, js_str_or(run, "title", ""), TITLE_WIDTH);
}

void render_runs(struct cli *cli, const json_t *result)
{
    struct arena *arena = cli->arena;
    if (!json_array_size(js_at(result, "runs"))) {
        console_say(&cli->err, "There are no runs to list. Start one with: consult \"QUESTION\"");
        return;
    }
    struct table table = {.align = "llllrl", .has_header = true};
    table_row(&table, "Run", "Started", "Tool", "State", "Cost", "Question");
    js_each (run, js_at(result, "runs"))
        table_row(&table, js_str(run, "run_id"),
                  render_local_time(arena, js_str(run, "created_at")), js_str(run, "tool"),
                  state_of(arena, run), format_cost(arena, run), title_of(arena, run));
    render_table(cli, &table);
}

static void print_spending_by_model(struct cli *cli, const json_t *models)
{
    struct arena *arena = cli->arena;
    struct table table = {.align = "lrrrr", .has_header = true};
    table_row(&table, "Model", "Calls", "Tokens in", "Tokens out", "Cost");
    js_each (model, models)
        table_row(&table, js_str(model, "model_id"),
                  format_number(arena, js_int(model, "calls", 0)),
                  format_number(arena, js_int(model, "tokens_in", 0)),
                  format_number(arena, js_int(model, "tokens_out", 0)), format_cost(arena, model));
    console_print(&cli->out, "\n");
    render_table(cli, &table);
}

static void print_spending_by_run(struct cli *cli, const json_t *runs)
{
    struct table table = {.align = "llrl", .has_header = true};
    table_row(&table, "Run", "Tool", "Cost", "Question");
    js_each (run, runs)
        table_row(&table, js_str(run, "run_id"), js_str(run, "tool"), format_cost(cli->arena, run),
                  title_of(cli->arena, run));
    console_print(&cli->out, "\n");
    render_table(cli, &table);
}

void render_ledger(struct cli *cli, const json_t *result)
{
    bool known = js_true(result, "total_known");
    console_say(&cli->out, "Spent on %s: " BOLD "%s" PLAIN " of the day's %s.%s",
                js_str_or(result, "date", ""),
                format_usd(cli->arena, js_num(result, "total_usd", 0), known),
                format_usd(cli->arena, js_num(result, "max_day_usd", 0), true),
                known ? "" : " Costs marked ~ are not known exactly.");
    if (json_array_size(js_at(result, "runs")))
        print_spending_by_run(cli, js_at(result, "runs"));
    if (json_array_size(js_at(result, "models")))
        print_spending_by_model(cli, js_at(result, "models"));
}

enum {
    MOST_FILES_LISTED = 20
};

void render_export(struct cli *cli, const json_t *result)
{
    const json_t *files = js_at(result, "files");
    console_say(&cli->out, "Wrote %s to %s:",
                format_count(cli->arena, (int64_t)json_array_size(files), "file"),
                path_display(cli->arena, js_str_or(result, "dir", "")));
    size_t count = json_array_size(files);
    for (size_t i = 0; i < count && i < MOST_FILES_LISTED; i++)
        console_say(&cli->out, "  %s", js_str_or(json_array_get(files, i), "", ""));
    if (count > MOST_FILES_LISTED)
        console_say(&cli->out, "  and %zu more", count - MOST_FILES_LISTED);
}

void render_gc(struct cli *cli, const json_t *result)
{
    struct arena *arena = cli->arena;
    bool dry = js_true(result, "dry_run");
    double days = js_num(result, "older_than_days", 0);
    console_say(&cli->out, "%s the text of %s older than %g day%s (%s), and %s %s.",
                dry ? "Would remove" : "Removed",
                format_count(arena, js_int(result, "removed_runs", 0), "run"), days,
                days == 1 ? "" : "s", format_bytes(arena, js_int(result, "freed_bytes", 0)),
                dry ? "keep" : "kept", format_count(arena, js_int(result, "kept_runs", 0), "run"));
    if (js_int(result, "removed_tasks", 0))
        console_say(&cli->out, "That includes the text of %s, but no worktree or branch.",
                    format_count(arena, js_int(result, "removed_tasks", 0), "task"));
}

void render_message(struct cli *cli, const json_t *result)
{
    console_say(&cli->out, "%s", js_str_or(result, "message", ""));
}
