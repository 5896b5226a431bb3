/*
 * Background tasks. Each has a keeper: a detached consult process that runs the worker, records
 * what it does, and holds the task's lock for as long as it lives. Any process can follow a task
 * through the store, and one that is marked running with no lock held has lost its keeper.
 */
#ifndef PEERS_TASK_H
#define PEERS_TASK_H

#include "catalog/catalog.h"
#include "catalog/panellist.h"
#include "store/tasks.h"

struct setup;

enum {
    TASK_TEXT_LIMIT = 100000, /* bytes */
    TASK_RUNNING_LIMIT = 8,   /* in all processes together */
};

/* Where tasks are kept, and the arena that owns what is read of them. */
struct task_site {
    struct arena *arena;
    struct store *store;
    const char *home;
};

/* Starts the task that dispatch_task's arguments describe, and returns once it has its keeper. */
int task_dispatch(const struct setup *setup, struct task_record *task, struct error *err);

/* Reads a task in its true state, first winding it up if its keeper has died. */
int task_look_up(const struct task_site *site, const char *id, struct task_record *task,
                 struct error *err);

/* Does that for all that are marked running, and returns how many still are. */
int task_count_running(const struct task_site *site, struct error *err);

/* What `gc` does for tasks: see tasks_prune(). Worktrees and branches are left. */
int task_collect(const struct task_site *site, int64_t before_ms, bool dry_run,
                 struct task_sweep *sweep, struct error *err);

/* Whether its keeper lives. That ends last, after the worker's whole tree. */
bool task_is_kept(const struct task_site *site, const char *id);

/* Kills what can be found of its worker's tree, without the keeper's help. */
void task_kill_strays(struct arena *arena, const char *id);

/* Refuses a caller that a worker or an advisor started, at any remove. */
int task_check_caller(struct error *err);

/*
 * To be called in main(), after keeper_enter(). If this process was started as a task's keeper, it
 * does that job and returns true, and the program should end.
 */
bool task_keeper_enter(int argc, char **argv);

/* The rest is for the files of tasks. */

#define TASK_KEEPER_ARGUMENT "--task-keeper"

const char *task_lock_path(const struct task_site *site, const char *id);

/* The worker as a panellist, with its price. It fails if the CLI cannot or may not be used. */
const struct panellist *task_worker(struct catalog *catalog, const struct task_record *task,
                                    const struct provider **provider, struct error *err);

/* Adds sentences, unless they are NULL, to its note. */
void task_add_note(struct arena *arena, struct task_record *task, const char *note);

/* For the lock's holder, once the worker is gone: sums up its worktree, and saves its ending. */
int task_conclude(const struct task_site *site, struct task_record *task, struct error *err);

#endif
