#include "peers/task.h"

#include <unistd.h>

#include "backends/agents/agents.h"
#include "backends/agents/worker.h"
#include "base/str.h"
#include "os/clock.h"
#include "os/env.h"
#include "os/file.h"
#include "os/keeper.h"
#include "os/lock.h"
#include "peers/worktree.h"

enum {
    SUBJECT_LIMIT = 72,
    LOOKER_PATIENCE_MS = 100, /* another process that is only looking holds the lock briefly */
};

const char *task_lock_path(const struct task_site *site, const char *id)
{
    return arena_printf(site->arena, "%s/tasks/%s.lock", site->home, id);
}

bool task_is_kept(const struct task_site *site, const char *id)
{
    return lock_is_held(task_lock_path(site, id));
}

void task_kill_strays(struct arena *arena, const char *id)
{
    keeper_kill_marked(arena_printf(arena, WORKER_VARIABLE "=%s", id));
}

int task_check_caller(struct error *err)
{
    if (!agents_are_above() && !env_get(WORKER_VARIABLE))
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "This consult was started by one of consult's own workers or advisors, so it "
                     "starts and cancels no task. Do the work yourself.");
}

const struct panellist *task_worker(struct catalog *catalog, const struct task_record *task,
                                    const struct provider **provider, struct error *err)
{
    const char *name = arena_printf(catalog->arena, ADVISOR_PREFIX "%s%s%s", task->agent,
                                    task->model ? "/" : "", task->model ? task->model : "");
    const struct panellist *who = panellist_resolve(catalog, name, err);
    if (who)
        *provider = advisor_provider(catalog, task->agent, task->model);
    return who;
}

void task_add_note(struct arena *arena, struct task_record *task, const char *note)
{
    if (note)
        task->note =
            task->note ? arena_printf(arena, "%s %s", task->note, note) : arena_strdup(arena, note);
}

/* The work is still in the worktree if this fails, so the task's state does not depend on it. */
static void sum_up_worktree(const struct task_site *site, const struct worktree *worktree,
                            struct task_record *task)
{
    struct error err;
    const char *subject = str_excerpt(site->arena, task->task, SUBJECT_LIMIT);
    const json_t *diff = worktree_finish(site->arena, worktree, subject, &err);
    if (diff)
        task->diff = js_dump(site->arena, diff);
    else
        task_add_note(site->arena, task, err.message);
}

int task_conclude(const struct task_site *site, struct task_record *task, struct error *err)
{
    task->ended_ms = clock_wall_ms();
    struct worktree worktree = {task->worktree, task->branch, task->base};
    if (worktree.path)
        sum_up_worktree(site, &worktree, task);
    if (tasks_save(site->store, task, err) < 0)
        return -1;
    /* A worktree that could not be summed up may need what is kept, to be mended by hand. */
    if (worktree.path && (task->diff || !file_exists(worktree.path)))
        worktree_release(site->arena, &worktree);
    return 0;
}

static int wind_up(const struct task_site *site, struct task_record *task, struct error *err)
{
    task_kill_strays(site->arena, task->id);
    task->state = task->cancel_requested ? TASK_CANCELLED : TASK_FAILED;
    if (task->state == TASK_FAILED)
        task->error = "The task's keeper was killed, or the machine restarted, so the worker was "
                      "stopped. Look at what it changed, and dispatch what is left.";
    return task_conclude(site, task, err);
}

int task_look_up(const struct task_site *site, const char *id, struct task_record *task,
                 struct error *err)
{
    if (tasks_find(site->store, site->arena, id, task, err) < 0)
        return -1;
    if (task->state != TASK_RUNNING || task_is_kept(site, id))
        return 0;
    struct lock *lock;
    if (lock_wait(task_lock_path(site, id), LOOKER_PATIENCE_MS, &lock, err) < 0)
        return -1;

    /* The keeper may have finished since the first look. */
    int status = tasks_find(site->store, site->arena, id, task, err);
    if (lock && status == 0 && task->state == TASK_RUNNING)
        status = wind_up(site, task, err);
    lock_free(lock);
    return status;
}

int task_count_running(const struct task_site *site, struct error *err)
{
    const char **ids = tasks_running(site->store, site->arena, err);
    int count = 0;
    for (const char **id = ids; id && *id; id++) {
        struct task_record task;
        if (task_look_up(site, *id, &task, err) == 0)
            count += task.state == TASK_RUNNING;
        else if (err->kind != ERROR_INVALID_INPUT) /* which is one that was just withdrawn */
            return -1;
    }
    return ids ? count : -1;
}

int task_collect(const struct task_site *site, int64_t before_ms, bool dry_run,
                 struct task_sweep *sweep, struct error *err)
{
    if (task_count_running(site, err) < 0 ||
        tasks_prune(site->store, before_ms, dry_run, sweep, err) < 0)
        return -1;
    const char **ids = dry_run ? NULL : tasks_pruned(site->store, site->arena, err);
    for (const char **id = ids; id && *id; id++)
        unlink(task_lock_path(site, *id));
    return dry_run || ids ? 0 : -1;
}
