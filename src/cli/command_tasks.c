/* consult tasks, and its start, show and cancel. */
#include "base/format.h"
#include "base/str.h"
#include "cli/command.h"
#include "cli/render.h"
#include "cli/table.h"
#include "ops/table.h"
#include "os/clock.h"
#include "os/path.h"

enum {
    TASK_WIDTH = 60,
    FOLLOW_STEP_S = 1 /* the longest that an update waits to be printed */
};

static bool is_running(const json_t *task)
{
    return str_eq(js_str(task, "state"), "running");
}

static const char *state_of(struct arena *arena, const json_t *task)
{
    const char *state = js_str_or(task, "state", "");
    const char *style = is_running(task)             ? CYAN
                        : str_eq(state, "succeeded") ? GREEN
                        : str_eq(state, "failed")    ? RED
                                                     : YELLOW;
    return arena_printf(arena, "%s%s" PLAIN, style, state);
}

static const char *time_taken(struct arena *arena, const json_t *task)
{
    return format_duration(arena, js_int(task, "wall_ms", 0));
}

static void render_tasks(struct cli *cli, const json_t *result)
{
    struct arena *arena = cli->arena;
    if (!js_at(result, "tasks.0")) {
        console_say(&cli->err, "There are no tasks. Start one with: consult tasks start codex "
                               "\"TASK\"");
        return;
    }
    struct table table = {.align = "llllrl", .has_header = true};
    table_row(&table, "Id", "Started", "Agent", "State", "Time", "Task");
    js_each (task, js_at(result, "tasks"))
        table_row(&table, js_str(task, "task_id"),
                  render_local_time(arena, js_str(task, "started_at")), js_str(task, "agent"),
                  state_of(arena, task), time_taken(arena, task),
                  layout_cut(arena, js_str_or(task, "task", ""), TASK_WIDTH));
    render_table(cli, &table);
}

static int run_list(struct cli *cli, const json_t *args)
{
    (void)args;
    return cli_perform(cli, &op_task_status, NULL, render_tasks);
}

const struct command command_tasks = {
    .name = "tasks",
    .summary = "List the tasks that were handed to agents",
    .params = (const struct param *const[]){NULL},
    .run = run_list,
    .examples = {"tasks", "tasks start codex \"Make test_sync pass\"", "tasks show ID",
                 "tasks cancel ID"},
};

/* A command is never wrapped, so that it can be copied. */
static void suggest(struct cli *cli, const char *purpose, const char *command)
{
    console_print(&cli->err,
                  arena_printf(cli->arena, DIM "To %s: %s" PLAIN "\n", purpose, command));
}

static void suggest_following(struct cli *cli, const json_t *task)
{
    suggest(cli, "follow it",
            arena_printf(cli->arena, "consult tasks show %s --wait-sec 600",
                         js_str_or(task, "task_id", "")));
}

static void print_remarks(struct cli *cli, const json_t *task)
{
    if (js_str(task, "error"))
        console_say(&cli->err, RED "%s" PLAIN, js_str(task, "error"));
    if (js_str(task, "note"))
        console_say(&cli->err, "%s", js_str(task, "note"));
}

static void render_started(struct cli *cli, const json_t *task)
{
    console_say(&cli->out, "%s", js_str_or(task, "task_id", ""));
    const char *folder = js_str_or(task, "worktree", js_str_or(task, "cwd", ""));
    console_say(&cli->err, "%s is at work in %s.", js_str_or(task, "agent", ""),
                path_display(cli->arena, folder));
    print_remarks(cli, task);
    suggest_following(cli, task);
}

const struct command command_tasks_start = {
    .name = "tasks start",
    .words = {{"AGENT", "agent", 0}, {"TASK", "task", WORD_REST | WORD_STDIN}},
    .op = "dispatch_task",
    .render = render_started,
    .examples = {"tasks start codex \"Make test_sync pass\" --worktree",
                 "tasks start grok - < plan.md"},
};

static void print_updates(struct cli *cli, const json_t *task)
{
    js_each (update, js_at(task, "updates"))
        console_say(&cli->err, DIM "%-7s" PLAIN " %s", js_str_or(update, "kind", ""),
                    js_str_or(update, "text", ""));
}

static const char *line_counts(struct arena *arena, const json_t *counts)
{
    return arena_printf(arena, GREEN "+%s" PLAIN " " RED "-%s" PLAIN,
                        format_number(arena, js_int(counts, "added", 0)),
                        format_number(arena, js_int(counts, "removed", 0)));
}

static void print_branch(struct cli *cli, const json_t *task)
{
    struct arena *arena = cli->arena;
    const char *branch = js_str(task, "branch");
    const json_t *diff = js_at(task, "diff");
    int64_t changed = js_int(diff, "files_changed", 0);
    if (diff)
        console_say(&cli->err, "Branch %s: %s changed, %s", branch,
                    format_count(arena, changed, "file"), line_counts(arena, diff));
    else
        console_say(&cli->err, "Branch %s, in %s", branch,
                    path_display(arena, js_str_or(task, "worktree", "")));
    js_each (file, js_at(diff, "files"))
        console_say(&cli->err, "- %s %s", js_str_or(file, "path", ""), line_counts(arena, file));
    int64_t unlisted = changed - (int64_t)json_array_size(js_at(diff, "files"));
    if (unlisted > 0)
        console_say(&cli->err, "- and %s more", format_number(arena, unlisted));
    if (changed) {
        suggest(cli, "review it", arena_printf(arena, "git diff ...%s", branch));
        suggest(cli, "merge it", arena_printf(arena, "git merge %s", branch));
    }
    /* Git knows a worktree by its last name, which needs no quoting. */
    if (!is_running(task))
        suggest(cli, "discard it",
                arena_printf(arena, "git worktree remove --force %s && git branch -D %s",
                             path_name(js_str_or(task, "worktree", "")), branch));
}

static void print_outcome(struct cli *cli, const json_t *task)
{
    struct arena *arena = cli->arena;
    if (!str_blank(js_str(task, "result")))
        render_markdown(cli, js_str(task, "result"));
    print_remarks(cli, task);
    console_say(&cli->err, "%s · %s · %s · %s · %s", state_of(arena, task),
                js_str_or(task, "agent", ""), time_taken(arena, task),
                format_count(arena, js_int(task, "commands_run", 0), "command"),
                format_cost(arena, task));
    if (js_at(task, "files_edited.0") && !js_at(task, "diff"))
        console_say(&cli->err, "Edited: %s", format_names(arena, js_at(task, "files_edited")));
    if (js_str(task, "branch"))
        print_branch(cli, task);
    if (is_running(task))
        suggest_following(cli, task);
}

/* Prints updates until the task ends or the wait is up, and gives its last status. */
static const json_t *follow(struct cli *cli, const json_t *given, struct error *err)
{
    json_t *args = js_own(cli->arena, json_deep_copy(given));
    int64_t deadline = clock_steady_ms() + (int64_t)(js_num(given, "wait_sec", 0) * 1000);
    for (;;) {
        bool waits = clock_steady_ms() < deadline;
        js_set_int(args, "wait_sec", waits ? FOLLOW_STEP_S : 0);
        const json_t *task = cli_fetch(cli, &op_task_status, args, err);
        if (!task)
            return NULL;
        print_updates(cli, task);
        if (!waits || !is_running(task))
            return task;
        js_set_int(args, "since", js_int(task, "next_since", 0));
    }
}

/* Whoever waits for a task wants to know whether it succeeded; a mere look is always a success. */
static int run_show(struct cli *cli, const json_t *args)
{
    struct error err;
    const json_t *task =
        cli->json ? cli_fetch(cli, &op_task_status, (json_t *)args, &err) : follow(cli, args, &err);
    if (!task)
        return cli_fail(cli, &err);
    cli_present(cli, &op_task_status, task, print_outcome);
    bool waited = js_num(args, "wait_sec", 0) > 0;
    return !waited || str_eq(js_str(task, "state"), "succeeded") ? EXIT_DONE : EXIT_FAILED;
}

const struct command command_tasks_show = {
    .name = "tasks show",
    .words = {{"ID", "task_id", 0}},
    .summary = "Print a task's updates and its report, or follow them as they come",
    .op = "task_status",
    .run = run_show,
    .examples = {"tasks show ID", "tasks show ID --wait-sec 600"},
};

const struct command command_tasks_cancel = {
    .name = "tasks cancel",
    .words = {{"ID", "task_id", 0}},
    .op = "cancel_task",
    .render = print_outcome,
    .examples = {"tasks cancel ID"},
};
