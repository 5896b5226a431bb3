#include "store/tasks.h"

#include "base/str.h"
#include "os/clock.h"
#include "store/sql.h"

const char *const task_state_names[] = {"running", "succeeded", "failed", "cancelled", NULL};

/* In the ledger it is like a line for embedding: no run, and with none of the user's text. */
static int reserve(struct store *store, struct arena *arena, struct task_record *task,
                   struct error *err)
{
    const char *title = arena_printf(arena, "Task %s, by %s", task->id, task->agent);
    task->charge.run_id = task->id;
    task->charge.call_id = -task->started_ms; /* never the id of a run's call */
    if (ledger_open_line(store, &task->charge, "dispatch_task", title, err) < 0)
        return -1;
    return ledger_reserve(store, &task->charge, err);
}

int tasks_add(struct store *store, struct arena *arena, struct task_record *task, struct error *err)
{
    if (reserve(store, arena, task, err) < 0)
        return -1;
    return sql_run(store,
                   "INSERT INTO tasks (id, started_ms, timeout_ms, charge_id, agent, model, effort,"
                   " sandbox, cwd, note, task) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                   VALUES(TEXT(task->id), INT(task->started_ms), INT(task->timeout_ms),
                          INT(task->charge.id), TEXT(task->agent), TEXT(task->model),
                          TEXT(task->effort), TEXT(task->sandbox), TEXT(task->cwd),
                          TEXT(task->note), TEXT(task->task)),
                   err);
}

int tasks_save(struct store *store, const struct task_record *task, struct error *err)
{
    return sql_run(store,
                   "UPDATE tasks SET state = ?, ended_ms = ?, cwd = ?, worktree = ?, branch = ?,"
                   " base = ?, note = ?, error = ?, diff = ?, result = ? WHERE id = ?",
                   VALUES(TEXT(task_state_names[task->state]), INT(task->ended_ms), TEXT(task->cwd),
                          TEXT(task->worktree), TEXT(task->branch), TEXT(task->base),
                          TEXT(task->note), TEXT(task->error), TEXT(task->diff), TEXT(task->result),
                          TEXT(task->id)),
                   err);
}

int tasks_withdraw(struct store *store, const struct task_record *task, struct error *err)
{
    if (ledger_settle(store, &(struct charge){.id = task->charge.id, .known = true}, err) < 0)
        return -1;
    return sql_run(store, "DELETE FROM tasks WHERE id = ?", VALUES(TEXT(task->id)), err);
}

static struct task_record from_row(const json_t *row)
{
    int state = str_index(task_state_names, js_str(row, "state"));
    return (struct task_record){
        .id = js_str(row, "id"),
        .agent = js_str(row, "agent"),
        .task = js_str(row, "task"),
        .cwd = js_str(row, "cwd"),
        .model = js_str(row, "model"),
        .effort = js_str(row, "effort"),
        .sandbox = js_str(row, "sandbox"),
        .note = js_str(row, "note"),
        .worktree = js_str(row, "worktree"),
        .branch = js_str(row, "branch"),
        .base = js_str(row, "base"),
        .result = js_str(row, "result"),
        .error = js_str(row, "error"),
        .diff = js_str(row, "diff"),
        .state = state < 0 ? TASK_FAILED : (enum task_state)state,
        .cancel_requested = js_int(row, "cancel_requested", 0),
        .pruned = js_int(row, "pruned", 0),
        .started_ms = js_int(row, "started_ms", 0),
        .ended_ms = js_int(row, "ended_ms", 0),
        .timeout_ms = js_int(row, "timeout_ms", 0),
        .commands_run = js_int(row, "commands_run", 0),
        .charge = {.id = js_int(row, "charge_id", 0),
                   .day = js_str(row, "day"),
                   .amount = js_int(row, "amount", 0),
                   .known = js_int(row, "known", 0)},
    };
}

int tasks_find(struct store *store, struct arena *arena, const char *id, struct task_record *task,
               struct error *err)
{
    const json_t *rows = sql_rows(store, arena,
                                  "SELECT tasks.*, day, amount, known FROM tasks"
                                  " JOIN charges ON charges.id = charge_id WHERE tasks.id = ?",
                                  VALUES(TEXT(id)), err);
    if (!rows)
        return -1;
    if (!json_array_size(rows))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "There is no task \"%s\". `consult tasks` lists them, as does task_status "
                         "with no task_id.",
                         str_excerpt(arena, id, 80));
    *task = from_row(json_array_get(rows, 0));
    return 0;
}

static const char **column(struct arena *arena, const json_t *rows, const char *name)
{
    if (!rows)
        return NULL;
    const char **list = arena_array(arena, json_array_size(rows) + 1, sizeof *list);
    js_each (row, rows)
        list[row_index] = js_str(row, name);
    return list;
}

const char **tasks_running(struct store *store, struct arena *arena, struct error *err)
{
    const char *sql = "SELECT id FROM tasks WHERE state = 'running'";
    return column(arena, sql_rows(store, arena, sql, NULL, err), "id");
}

const char **tasks_pruned(struct store *store, struct arena *arena, struct error *err)
{
    const char *sql = "SELECT id FROM tasks WHERE pruned";
    return column(arena, sql_rows(store, arena, sql, NULL, err), "id");
}

const char **tasks_recent(struct store *store, struct arena *arena, int64_t limit,
                          struct error *err)
{
    const char *sql = "SELECT id FROM tasks ORDER BY state <> 'running', started_ms DESC LIMIT ?";
    return column(arena, sql_rows(store, arena, sql, VALUES(INT(limit)), err), "id");
}

int tasks_request_cancel(struct store *store, const char *id, struct error *err)
{
    return sql_run(store, "UPDATE tasks SET cancel_requested = 1 WHERE id = ?", VALUES(TEXT(id)),
                   err);
}

bool tasks_cancel_is_requested(struct store *store, const char *id)
{
    struct error ignored;
    int64_t requested = 0;
    sql_number(store, "SELECT cancel_requested FROM tasks WHERE id = ?", VALUES(TEXT(id)),
               &requested, &ignored);
    return requested;
}

static int add_file(struct store *store, const char *id, const char *path, struct error *err)
{
    return sql_run(store,
                   "INSERT OR IGNORE INTO task_files SELECT ?1, ?2"
                   " WHERE (SELECT count(*) FROM task_files WHERE task_id = ?1) < ?3",
                   VALUES(TEXT(id), TEXT(path), INT(TASK_FILES_KEPT)), err);
}

static int add_update(struct store *store, const char *id, const char *kind, const char *text,
                      struct error *err)
{
    int64_t n;
    if (sql_number(store,
                   "INSERT INTO task_updates SELECT ?1, coalesce(max(n), 0) + 1, ?2, ?3, ?4"
                   " FROM task_updates WHERE task_id = ?1 RETURNING n",
                   VALUES(TEXT(id), TEXT(kind), TEXT(text), INT(clock_wall_ms())), &n, err) < 0 ||
        sql_run(store, "DELETE FROM task_updates WHERE task_id = ? AND n <= ?",
                VALUES(TEXT(id), INT(n - TASK_UPDATES_KEPT)), err) < 0)
        return -1;
    if (str_eq(kind, "command"))
        return sql_run(store, "UPDATE tasks SET commands_run = commands_run + 1 WHERE id = ?",
                       VALUES(TEXT(id)), err);
    return str_eq(kind, "edit") ? add_file(store, id, text, err) : 0;
}

int tasks_add_update(struct store *store, const char *id, const char *kind, const char *text,
                     struct error *err)
{
    if (store_begin(store, err) < 0)
        return -1;
    return store_end(store, add_update(store, id, kind, text, err), err);
}

json_t *tasks_updates(struct store *store, struct arena *arena, const char *id, int64_t since,
                      struct error *err)
{
    return sql_rows(
        store, arena,
        "SELECT n, kind, text, at_ms FROM task_updates WHERE task_id = ? AND n > ? ORDER BY n",
        VALUES(TEXT(id), INT(since)), err);
}

const char **tasks_files(struct store *store, struct arena *arena, const char *id,
                         struct error *err)
{
    const char *sql = "SELECT path FROM task_files WHERE task_id = ? ORDER BY path";
    return column(arena, sql_rows(store, arena, sql, VALUES(TEXT(id)), err), "path");
}

#define OLD_IDS \
    "(SELECT id FROM tasks WHERE started_ms <= ?1 AND state <> 'running' AND NOT pruned)"

static int prune(struct store *store, const struct sql_value *before, struct error *err)
{
    if (sql_run(store, "DELETE FROM task_updates WHERE task_id IN " OLD_IDS, before, err) < 0 ||
        sql_run(store, "DELETE FROM task_files WHERE task_id IN " OLD_IDS, before, err) < 0)
        return -1;
    return sql_run(store,
                   "UPDATE tasks SET pruned = 1, task = '', result = NULL, error = NULL,"
                   " diff = NULL, note = NULL WHERE id IN " OLD_IDS,
                   before, err);
}

int tasks_prune(struct store *store, int64_t before_ms, bool dry_run, struct task_sweep *sweep,
                struct error *err)
{
    const struct sql_value *before = VALUES(INT(before_ms));
    if (sql_number(store, "SELECT count(*) FROM " OLD_IDS, before, &sweep->count, err) < 0 ||
        sql_number(store,
                   "SELECT sum(length(CAST(printf('%s%s%s%s', task, result, diff, (SELECT"
                   " group_concat(text, '') FROM task_updates WHERE task_id = id)) AS BLOB)))"
                   " FROM tasks WHERE id IN " OLD_IDS,
                   before, &sweep->bytes, err) < 0)
        return -1;
    if (dry_run || !sweep->count)
        return 0;
    return store_begin(store, err) < 0 ? -1 : store_end(store, prune(store, before, err), err);
}
