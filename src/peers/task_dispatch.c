/* Starting a task. Whatever can be known to be wrong is refused here, before anything is begun. */
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "backends/agents/worker.h"
#include "base/str.h"
#include "context/git_layout.h"
#include "engine/budget.h"
#include "methods/outbound.h"
#include "os/clock.h"
#include "os/env.h"
#include "os/file.h"
#include "os/keeper.h"
#include "os/path.h"
#include "os/random.h"
#include "peers/task.h"
#include "peers/worktree.h"

#define TIMEOUT_VARIABLE "CONSULT_TASK_TIMEOUT_SEC"
#define DEFAULT_TIMEOUT_S 3600
#define LONGEST_TIMEOUT_S (7 * 24 * 3600)

static int read_text(const struct setup *setup, struct task_record *task, struct error *err)
{
    const char *text = js_str_or(setup->args, "task", "");
    if (strlen(text) > TASK_TEXT_LIMIT)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "The task has %zu bytes, and the limit is %d. Put the detail in a file, "
                         "and name that.",
                         strlen(text), TASK_TEXT_LIMIT);
    struct secrets secrets = secrets_collect(setup->catalog);
    const char *model = js_str(setup->args, "model");
    task->task = secrets_scrub(&secrets, setup->arena, text);
    task->model = str_blank(model) ? NULL : secrets_scrub(&secrets, setup->arena, model);
    return 0;
}

static int read_timeout(const struct catalog *catalog, struct task_record *task, struct error *err)
{
    const char *text = catalog_variable(catalog, TIMEOUT_VARIABLE);
    double seconds = DEFAULT_TIMEOUT_S;
    if (text && (!str_to_number(text, &seconds) || seconds <= 0))
        return fail_with(err, ERROR_INVALID_INPUT,
                         TIMEOUT_VARIABLE " is \"%s\". Set it to a number of seconds above 0.",
                         str_excerpt(catalog->arena, text, 40));
    task->timeout_ms = (int64_t)(fmin(seconds, LONGEST_TIMEOUT_S) * 1000);
    return 0;
}

/*
 * Such as ~/.ssh, or ~/.claude, whose hooks run outside any sandbox. A project may be kept inside
 * one, but a repository of the whole of ~/.claude, or of ~/.config/NAME, is still settings.
 */
static bool holds_settings(struct arena *arena, const char *user, const char *folder)
{
    if (!user || !str_starts(folder, path_join(arena, user, ".")))
        return false;
    const char *top = git_find_top(arena, folder);
    if (!top || path_within(user, top))
        return true;
    const char *above = path_parent(arena, top);
    return str_eq(above, user) || str_eq(above, path_join(arena, user, ".config"));
}

/* A worker may write all of its folder, so that must hold nobody's settings or keys. */
static int read_folder(const struct setup *setup, struct task_record *task, struct error *err)
{
    const char *folder = task->cwd = outbound_folder(setup, err);
    if (!folder)
        return -1;
    const char *user = env_user_home(setup->arena);
    const char *own = path_real(setup->arena, setup->catalog->home);
    user = user ? path_real(setup->arena, user) : NULL;
    if (str_eq(folder, "/") || (user && path_within(user, folder)))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "A worker in %s could change your whole home directory. Give a project's "
                         "folder as cwd.",
                         folder);
    if (own && (path_within(own, folder) || path_within(folder, own)))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "A worker in %s could change consult's own files, in %s. Give a project's "
                         "folder as cwd.",
                         folder, own);
    if (holds_settings(setup->arena, user, folder))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "A worker in %s could change other programs' settings or keys. Give a "
                         "project's folder as cwd.",
                         folder);
    return 0;
}

/* It reserves what a call to an advisor would, since a CLI cannot be held to a sum. */
static int price(const struct setup *setup, const struct panellist *who, struct task_record *task,
                 struct error *err)
{
    struct arena *arena = setup->arena;
    struct caps caps;
    money spent;
    struct charge *charge = &task->charge;
    *charge = (struct charge){.model_id = who->id,
                              .day = clock_day(arena, task->started_ms),
                              .started_ms = task->started_ms};
    if (catalog_caps(setup->catalog, NULL, &caps, err) < 0 ||
        ledger_day_total(setup->store, charge->day, &spent, err) < 0)
        return -1;
    struct load load = {.who = who, .bytes = strlen(task->task)};
    money least = budget_worst(load, USEFUL_OUTPUT), today = MAX(caps.day - spent, 0);
    if (least > today)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "A %s worker needs at least %s set aside, and %s of today's %s is spent. "
                         "Raise defaults.max_day_usd, or sign %s in.",
                         task->agent, money_format(arena, least), money_format(arena, spent),
                         money_format(arena, caps.day), task->agent);
    if (least > caps.run)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "A %s worker needs at least %s set aside, and a run's cap is %s. Raise "
                         "defaults.max_run_usd, or sign %s in.",
                         task->agent, money_format(arena, least), money_format(arena, caps.run),
                         task->agent);
    money wanted = budget_worst(load, who->budget), available = MIN(today, caps.run);
    charge->amount = MIN(wanted, available);
    charge->known = charge->amount == 0;
    return 0;
}

static int admit(const struct setup *setup, const struct panellist *who, struct task_record *task,
                 struct error *err)
{
    const char **running = tasks_running(setup->store, setup->arena, err);
    if (!running)
        return -1;
    size_t count = 0;
    while (running[count])
        count++;
    if (count >= TASK_RUNNING_LIMIT)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%d tasks are running, which is the limit. Wait for one with task_status, "
                         "or end one with cancel_task.",
                         TASK_RUNNING_LIMIT);
    return price(setup, who, task, err) < 0 ? -1 : tasks_add(setup->store, setup->arena, task, err);
}

static int move_to_worktree(const struct task_site *site, struct task_record *task,
                            struct error *err)
{
    struct worktree worktree;
    const char *inside, *note;
    if (worktree_add(site->arena, site->home, task->cwd, task->id, &worktree, &inside, &note, err) <
        0)
        return -1;
    task->cwd = inside;
    task->worktree = worktree.path;
    task->branch = worktree.branch;
    task->base = worktree.base;
    task_add_note(site->arena, task, note);
    return tasks_save(site->store, task, err);
}

/* The lock is held from before the task is written, so it is never taken for a dead one. */
static int begin(const struct setup *setup, const struct task_site *site,
                 const struct panellist *who, struct task_record *task, struct lock **lock,
                 struct error *err)
{
    if (store_begin(site->store, err) < 0 ||
        store_end(site->store, admit(setup, who, task, err), err) < 0)
        return -1;
    const char *args[] = {TASK_KEEPER_ARGUMENT, site->home, task->id, NULL};
    if ((!js_true(setup->args, "worktree") || move_to_worktree(site, task, err) == 0) &&
        keeper_detach(args, lock, err) == 0)
        return 0;
    struct error ignored;
    tasks_withdraw(site->store, task, &ignored);
    return -1;
}

static int launch(const struct setup *setup, const struct panellist *who, struct task_record *task,
                  struct error *err)
{
    struct task_site site = {setup->arena, setup->store, setup->catalog->home};
    const char *path = task_lock_path(&site, task->id);
    struct lock *lock;
    if (task_count_running(&site, err) < 0 ||
        file_make_folder(path_parent(site.arena, path), err) < 0 || lock_try(path, &lock, err) < 0)
        return -1;
    if (!lock)
        return fail_with(err, ERROR_INTERNAL, "The id %s is taken. Try again.", task->id);
    int status = begin(setup, &site, who, task, &lock, err);
    if (status < 0)
        unlink(path);
    lock_free(lock);
    return status;
}

int task_dispatch(const struct setup *setup, struct task_record *task, struct error *err)
{
    *task = (struct task_record){
        .id = arena_printf(setup->arena, "t%08" PRIx32, (uint32_t)random_bits()),
        .agent = js_str(setup->args, "agent"),
        .effort =
            js_str_or(setup->args, "effort", js_str(setup->catalog->settings, "defaults.effort")),
        .started_ms = clock_wall_ms(),
    };
    if (task_check_caller(err) < 0 || read_text(setup, task, err) < 0 ||
        read_timeout(setup->catalog, task, err) < 0 || read_folder(setup, task, err) < 0)
        return -1;
    const struct provider *provider;
    const struct panellist *who = task_worker(setup->catalog, task, &provider, err);
    struct confinement confinement;
    if (!who || worker_confine(provider->advisor, &confinement, err) < 0)
        return -1;
    task->sandbox = confinement.sandbox;
    task->note = confinement.note;
    return launch(setup, who, task, err);
}
