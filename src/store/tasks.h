/* Background tasks, and what their workers have done. */
#ifndef STORE_TASKS_H
#define STORE_TASKS_H

#include "store/ledger.h"

enum {
    TASK_UPDATES_KEPT = 2000, /* the latest */
    TASK_FILES_KEPT = 1000,   /* the first */
};

enum task_state {
    TASK_RUNNING,
    TASK_SUCCEEDED,
    TASK_FAILED,
    TASK_CANCELLED,
};

/* By value, and NULL-ended. */
extern const char *const task_state_names[];

struct task_record {
    const char *id, *agent, *task, *cwd;
    const char *model, *effort, *sandbox, *note; /* or NULL */
    const char *worktree, *branch, *base;        /* all NULL, or none */
    const char *result, *error, *diff;           /* or NULL; the last is JSON */
    enum task_state state;
    bool cancel_requested, pruned;
    int64_t started_ms, ended_ms, timeout_ms, commands_run;
    struct charge charge; /* when read: its id, day, amount and whether that is known */
};

/* Writes a running task and reserves its charge. Check the limits in the same transaction. */
int tasks_add(struct store *store, struct arena *arena, struct task_record *task,
              struct error *err);

/* Saves what may change after that: its place, its ending and its note. */
int tasks_save(struct store *store, const struct task_record *task, struct error *err);

/* Takes back one that never began, with its charge. */
int tasks_withdraw(struct store *store, const struct task_record *task, struct error *err);

/* An unknown id is an ERROR_INVALID_INPUT. */
int tasks_find(struct store *store, struct arena *arena, const char *id, struct task_record *task,
               struct error *err);

/* Ids, as NULL-ended lists: of those marked running, those pruned, and the latest. */
const char **tasks_pruned(struct store *store, struct arena *arena, struct error *err);
const char **tasks_running(struct store *store, struct arena *arena, struct error *err);
const char **tasks_recent(struct store *store, struct arena *arena, int64_t limit,
                          struct error *err);

int tasks_request_cancel(struct store *store, const char *id, struct error *err);

/* False too if the store cannot say. */
bool tasks_cancel_is_requested(struct store *store, const char *id);

/* `kind` is command, edit or note. The text of an edit is the file's path. */
int tasks_add_update(struct store *store, const char *id, const char *kind, const char *text,
                     struct error *err);

/* Those numbered above `since`, in order: [{n, kind, text, at_ms}]. */
json_t *tasks_updates(struct store *store, struct arena *arena, const char *id, int64_t since,
                      struct error *err);

/* The paths that it edited, sorted, as a NULL-ended list. */
const char **tasks_files(struct store *store, struct arena *arena, const char *id,
                         struct error *err);

struct task_sweep {
    int64_t count, bytes;
};

/* Removes the text of ended tasks that began before a time. A dry run only measures it. */
int tasks_prune(struct store *store, int64_t before_ms, bool dry_run, struct task_sweep *sweep,
                struct error *err);

#endif
