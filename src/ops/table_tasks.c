/* The `tasks` group. */
#include "backends/agents/worker.h"
#include "ops/table.h"
#include "ops/tasks.h"

static const struct param agent = {
    .name = "agent",
    .required = true,
    .choices = worker_agents,
    .help = "The agent CLI that does the work",
};

static const struct param task = {
    .name = "task",
    .required = true,
    .help = "What to do, and how to check it",
    .hint = "Self-contained: the worker sees none of this conversation",
};

static const struct param cwd = {
    .name = "cwd",
    .help = "The project folder, which the worker may change (default: the working directory)",
};

static const struct param worktree = {
    .name = "worktree",
    .type = PARAM_BOOLEAN,
    .help = "Work on a new branch, in a git worktree of its own",
    .hint = "Work on a new branch from HEAD, in its own git worktree",
};

static const struct param task_id = {
    .name = "task_id",
    .required = true,
    .help = "The task",
};

static const struct param optional_task_id = {
    .name = "task_id",
    .help = "The task; without it, all are listed",
};

static const struct param wait_sec = {
    .name = "wait_sec",
    .type = PARAM_NUMBER,
    .max = 600,
    .help = "Wait up to so many seconds for it to end (default 0)",
    .hint = "Wait for its end, up to 600",
};

static const struct param since = {
    .name = "since",
    .type = PARAM_INTEGER,
    .max = 1e15,
    .help = "Give only the updates after this number (default 0)",
    .hint = "The last next_since",
};

static const struct param offset = {
    .name = "offset",
    .type = PARAM_INTEGER,
    .max = 1e15,
    .help = "Give the report from this byte (default 0)",
    .hint = "next_offset, for the rest of a long result",
};

const struct op op_dispatch_task = {
    .name = "dispatch_task",
    .group = "tasks",
    .summary = "Hand a task to a Codex or Grok worker, in the background",
    .description = "Starts a background worker that edits files and runs commands, and returns a "
                   "task_id at once. Use for separate, well-specified work; set worktree if you "
                   "will edit meanwhile. Not for questions: use ask_agent.",
    .params = PARAMS(&agent, &task, &param_agent_model, &param_effort, &cwd, &worktree),
    .flags = OP_TOOL | OP_OPEN_WORLD,
    .handler = tasks_op_dispatch,
};

const struct op op_task_status = {
    .name = "task_status",
    .group = "tasks",
    .summary = "Show what a task has done, or list the tasks",
    .description = "A task's state, commands, edited files and final report; with no task_id, all "
                   "tasks. Use wait_sec rather than polling. Free.",
    .params = PARAMS(&optional_task_id, &wait_sec, &since, &offset),
    .flags = OP_TOOL | OP_READ_ONLY,
    .handler = tasks_op_status,
};

const struct op op_cancel_task = {
    .name = "cancel_task",
    .group = "tasks",
    .summary = "End a task and all that it started",
    .description = "Ends a task and all its processes. Not an undo: changed files stay changed.",
    .params = PARAMS(&task_id),
    .flags = OP_TOOL,
    .handler = tasks_op_cancel,
};
