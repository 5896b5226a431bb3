#include "ops/tasks.h"

#include <math.h>

#include "base/str.h"
#include "methods/method.h"
#include "ops/fit.h"
#include "os/clock.h"
#include "peers/task.h"

enum {
    LISTED_TASKS = 50,
    SUMMARY_BYTES = 200,
    CANCEL_PATIENCE_MS = 20000, /* a keeper may have a large worktree to commit */
    PAUSES_BETWEEN_LOOKS = 4,

    /* Shares of an agent's result, in bytes. The report has the rest. */
    PATHS_ROOM = 2000,
    LISTED_PATHS_ROOM = 300,
    UPDATES_ROOM = 4000,
    SPARE_ROOM = 100, /* for the fields that say how to go on */
};

static int open_site(struct op_call *call, struct task_site *site, struct error *err)
{
    *site =
        (struct task_site){call->site.arena, op_store(call, err), engine_home(call->site.engine)};
    return site->store ? 0 : -1;
}

static void describe_start(const struct task_record *task, json_t *result)
{
    js_set_str(result, "task_id", task->id);
    js_set_str(result, "state", task_state_names[task->state]);
    js_set_optional(result, "error", task->error);
    js_set_str(result, "agent", task->agent);
    js_set_str(result, "cwd", task->cwd);
    js_set_optional(result, "branch", task->branch);
    js_set_optional(result, "worktree", task->worktree);
    js_set_optional(result, "note", task->pruned ? "Its text was removed by gc." : task->note);
}

int tasks_op_dispatch(struct op_call *call, json_t *result, struct error *err)
{
    struct setup setup = {.arena = call->site.arena, .args = call->args};
    struct task_record task;
    if (!(setup.catalog = op_catalog(call, err)) || !(setup.store = op_store(call, err)))
        return -1;
    setup.roots = op_roots(call, setup.catalog);
    if (task_dispatch(&setup, &task, err) < 0)
        return -1;
    describe_start(&task, result);
    return 0;
}

/* Keeps as many of a list's first items as fit, and says under `key` how many did not. */
static void keep_within(json_t *owner, json_t *list, size_t room, const char *key)
{
    size_t kept = 0, total = json_array_size(list);
    for (size_t size = 0;
         kept < total && (size += js_size(json_array_get(list, kept)) + 1) <= room;)
        kept++;
    while (json_array_size(list) > kept)
        json_array_remove(list, json_array_size(list) - 1);
    if (kept < total)
        js_set_int(owner, key, (int64_t)(total - kept));
}

static int describe(const struct task_site *site, const struct task_record *task, size_t paths_room,
                    json_t *result, struct error *err)
{
    const char **paths = tasks_files(site->store, site->arena, task->id, err);
    if (!paths)
        return -1;
    describe_start(task, result);
    js_set_str(result, "error", task->error);
    js_set_str(result, "model", task->model);
    js_set_str(result, "task", str_excerpt(site->arena, task->task, SUMMARY_BYTES));
    js_set_str(result, "started_at", clock_iso(site->arena, task->started_ms));
    js_set_int(result, "wall_ms",
               (task->state == TASK_RUNNING ? clock_wall_ms() : task->ended_ms) - task->started_ms);
    js_set_num(result, "cost_usd", money_to_usd(task->charge.amount));
    js_set_bool(result, "cost_known", task->charge.known);
    js_set_int(result, "commands_run", task->commands_run);
    json_t *files = js_set(result, "files_edited", json_array());
    for (; *paths; paths++)
        js_push(files, js_text(*paths));
    keep_within(result, files, paths_room, "more_files");
    json_t *diff = js_read(site->arena, task->diff);
    if (diff)
        keep_within(js_set(result, "diff", json_incref(diff)), js_at(diff, "files"), paths_room,
                    "more_files");
    return 0;
}

static int add_updates(const struct task_site *site, const char *id, int64_t since, size_t room,
                       json_t *result, struct error *err)
{
    json_t *updates = tasks_updates(site->store, site->arena, id, since, err);
    if (!updates)
        return -1;
    js_each (update, updates) {
        js_set_str(update, "at", clock_iso(site->arena, js_int(update, "at_ms", 0)));
        json_object_del(update, "at_ms");
    }
    keep_within(result, js_set(result, "updates", json_incref(updates)), room, "more_updates");
    js_set_int(result, "next_since",
               js_int(json_array_get(updates, json_array_size(updates) - 1), "n", since));
    return 0;
}

static int add_report(const struct op_call *call, const char *report, json_t *result,
                      struct error *err)
{
    js_set_str(result, "result", NULL);
    if (!report)
        return 0;
    size_t limit = call->caller.is_agent ? AGENT_RESULT_LIMIT - SPARE_ROOM : 0;
    if (fit_page(result, report, js_int(call->args, "offset", 0), limit, err) < 0)
        return -1;
    js_set(result, "result", json_incref(js_at(result, "text")));
    json_object_del(result, "text");
    json_object_del(result, "total_bytes");
    return 0;
}

static int describe_in_full(const struct op_call *call, const struct task_site *site,
                            const struct task_record *task, json_t *result, struct error *err)
{
    bool is_agent = call->caller.is_agent;
    if (describe(site, task, is_agent ? PATHS_ROOM : SIZE_MAX, result, err) < 0)
        return -1;
    if (!is_agent)
        js_set_str(result, "task", task->task);

    /* Whoever asks for a later page of the report has had the updates. */
    size_t room = js_int(call->args, "offset", 0) ? 0 : is_agent ? UPDATES_ROOM : SIZE_MAX;
    if (add_updates(site, task->id, js_int(call->args, "since", 0), room, result, err) < 0)
        return -1;
    return add_report(call, task->result, result, err);
}

static int list(const struct op_call *call, const struct task_site *site, json_t *result,
                struct error *err)
{
    const char **ids = task_count_running(site, err) < 0
                           ? NULL
                           : tasks_recent(site->store, site->arena, LISTED_TASKS, err);
    if (!ids)
        return -1;
    bool is_agent = call->caller.is_agent;
    json_t *tasks = js_set(result, "tasks", json_array());
    for (; *ids; ids++) {
        struct task_record task;
        if (tasks_find(site->store, site->arena, *ids, &task, err) < 0 ||
            describe(site, &task, is_agent ? LISTED_PATHS_ROOM : SIZE_MAX,
                     js_push(tasks, json_object()), err) < 0)
            return -1;
    }
    if (is_agent)
        keep_within(result, tasks, AGENT_RESULT_LIMIT - SPARE_ROOM, "more_tasks");
    return 0;
}

static void send_update(const struct op_call *call, const json_t *update)
{
    const char *kind = js_str(update, "kind"), *text = js_str_or(update, "text", "");
    const char *verb = str_eq(kind, "command") ? "Running " : str_eq(kind, "edit") ? "Edited " : "";
    call->site.on_event(call->site.data, json_pack("{s:s, s:o}", "event", "task_update", "message",
                                                   json_sprintf("%s%s", verb, text)));
}

/* Sends the updates after `*since` as events. Returns 1 while the task is running. */
static int look(const struct op_call *call, struct task_site site, int64_t *since,
                struct error *err)
{
    site.arena = arena_new();
    struct task_record task;
    const json_t *updates = task_look_up(&site, js_str(call->args, "task_id"), &task, err) < 0
                                ? NULL
                                : tasks_updates(site.store, site.arena, task.id, *since, err);
    js_each (update, updates) {
        *since = js_int(update, "n", 0);
        send_update(call, update);
    }
    int status = updates ? task.state == TASK_RUNNING : -1;
    arena_free(site.arena);
    return status;
}

static int follow(struct op_call *call, const struct task_site *site, double wait_s,
                  struct error *err)
{
    int64_t deadline = clock_steady_ms() + (int64_t)(wait_s * 1000);
    int64_t since = js_int(call->args, "since", 0);
    int status = look(call, *site, &since, err);
    for (int pauses = 1; status == 1 && clock_steady_ms() < deadline && op_pause(call); pauses++)
        if (pauses % PAUSES_BETWEEN_LOOKS == 0)
            status = look(call, *site, &since, err);
    return status;
}

int tasks_op_status(struct op_call *call, json_t *result, struct error *err)
{
    struct task_site site;
    if (open_site(call, &site, err) < 0)
        return -1;
    const char *id = js_str(call->args, "task_id");
    if (!id)
        return list(call, &site, result, err);
    double wait_s = js_num(call->args, "wait_sec", 0);
    if (call->caller.is_agent)
        wait_s = fmin(wait_s, call->caller.wait_s);
    struct task_record task;
    if ((wait_s > 0 && follow(call, &site, wait_s, err) < 0) ||
        task_look_up(&site, id, &task, err) < 0)
        return -1;
    return describe_in_full(call, &site, &task, result, err);
}

int tasks_op_cancel(struct op_call *call, json_t *result, struct error *err)
{
    const char *id = js_str(call->args, "task_id");
    struct task_site site;
    struct task_record task;
    if (task_check_caller(err) < 0 || open_site(call, &site, err) < 0 ||
        task_look_up(&site, id, &task, err) < 0)
        return -1;
    bool had_ended = task.state != TASK_RUNNING;
    if (!had_ended && tasks_request_cancel(site.store, id, err) < 0)
        return -1;
    int64_t deadline = clock_steady_ms() + CANCEL_PATIENCE_MS;
    while (task_is_kept(&site, id) && clock_steady_ms() < deadline && op_pause(call))
        continue;
    if (task_look_up(&site, id, &task, err) < 0)
        return -1;
    if (had_ended)
        task_add_note(site.arena, &task, "It had already ended, so there was nothing to cancel.");
    if (task.state == TASK_RUNNING) {
        task_kill_strays(site.arena, id);
        task_add_note(site.arena, &task, "The worker was killed, but its keeper has yet to end.");
    }
    return describe_in_full(call, &site, &task, result, err);
}
