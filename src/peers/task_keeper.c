/*
 * A task's keeper, which is a process of its own. It runs the worker as an advisor is run, under a
 * second keeper, so that if either of the two is killed the other ends the worker's tree.
 */
#include <string.h>

#include "backends/agents/agents.h"
#include "backends/agents/worker.h"
#include "base/str.h"
#include "base/utf8.h"
#include "engine/genai.h"
#include "engine/reserve.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/keeper.h"
#include "peers/task.h"

#define REPORT_LIMIT MIB
#define LOOK_AT_CHANGES "Look at what it changed, and dispatch what is left"

enum {
    TICK_MS = 100,
    SAVE_TRIES = 30,
    SAVE_PAUSE_MS = 2000,
};

struct shift {
    struct task_site site;
    struct task_record task;
    const char *lock_path;
    struct caps caps;
    struct work work;
    struct attempt attempt;
    struct span *span; /* NULL unless it is traced */
};

/* A step that cannot be stored is no reason to stop the work. */
static void record_step(void *data, const char *kind, const char *text)
{
    const struct shift *shift = data;
    struct error ignored;
    tasks_add_update(shift->site.store, shift->task.id, kind, text, &ignored);
}

static void begin_span(struct shift *shift, const struct catalog *catalog)
{
    struct collector collector;
    struct span *span = shift->span = span_begin(catalog, &collector);
    if (!span)
        return;
    span->exporter = exporter_new(&collector);
    genai_name_call(span, shift->attempt.who, shift->attempt.provider, shift->task.effort);
    js_set_str(span->attributes, "consult.task.id", shift->task.id);
}

static void end_span(struct shift *shift)
{
    struct span *span = shift->span;
    if (!span)
        return;
    genai_add_attempt(span, &shift->attempt, &shift->task.charge, &shift->work.secrets);
    if (shift->task.state != TASK_SUCCEEDED)
        span_fail(span, task_state_names[shift->task.state]);
    span_end(span);
}

static int brief(struct shift *shift, struct error *err)
{
    struct arena *arena = shift->site.arena;
    struct catalog *catalog = catalog_load(arena, shift->site.home, err);
    if (!catalog || catalog_caps(catalog, NULL, &shift->caps, err) < 0)
        return -1;
    catalog->finder = &agents_finder;
    shift->work = (struct work){
        .task_id = shift->task.id,
        .sandbox = shift->task.sandbox,
        .secrets = secrets_collect(catalog),
        .on_step = record_step,
        .data = shift,
    };
    struct message *message = arena_alloc(arena, sizeof *message);
    message->text = shift->task.task;
    struct attempt *attempt = &shift->attempt;
    *attempt = (struct attempt){
        .arena = arena,
        .messages = message,
        .message_count = 1,
        .effort = shift->task.effort,
        .cwd = shift->task.cwd,
        .work = &shift->work,
    };
    attempt->who = task_worker(catalog, &shift->task, &attempt->provider, err);
    if (!attempt->who)
        return -1;
    begin_span(shift, catalog);
    return 0;
}

/* Raises its charge once it has used more than was reserved. Names the cap that it has passed. */
static const char *keep_accounts(struct shift *shift)
{
    struct charge *charge = &shift->task.charge;
    money used = price_of(&shift->attempt.who->price, &shift->work.used), today = 0;
    if (used <= charge->amount)
        return NULL;
    charge->amount = used;
    struct error ignored;
    ledger_settle(shift->site.store, charge, &ignored);
    ledger_day_total(shift->site.store, charge->day, &today, &ignored);
    return used > shift->caps.run ? "max_run_usd" : today > shift->caps.day ? "max_day_usd" : NULL;
}

static void fail_task(struct task_record *task, const char *error)
{
    task->state = TASK_FAILED;
    task->error = error;
}

/* Gives the task its ending if the worker must be stopped. */
static void check_limits(struct shift *shift, int64_t deadline)
{
    struct arena *arena = shift->site.arena;
    struct task_record *task = &shift->task;
    const char *cap = keep_accounts(shift);

    /* With its home folder deleted, nobody could follow the task or cancel it. */
    if (tasks_cancel_is_requested(shift->site.store, task->id) || !file_exists(shift->lock_path))
        task->state = TASK_CANCELLED;
    else if (cap)
        fail_task(task, arena_printf(arena,
                                     "%s was stopped after spending %s, which passed a cap. Raise "
                                     "defaults.%s, or sign it in.",
                                     task->agent, money_format(arena, task->charge.amount), cap));
    else if (clock_steady_ms() >= deadline)
        fail_task(task, arena_printf(arena,
                                     "%s was stopped at the time limit of %g s. " LOOK_AT_CHANGES
                                     ", or raise CONSULT_TASK_TIMEOUT_SEC.",
                                     task->agent, (double)task->timeout_ms / 1000));
}

static void watch(struct shift *shift)
{
    struct loop *loop = loop_new();
    int64_t deadline = clock_steady_ms() + shift->task.timeout_ms, next_check = 0;
    agents_backend.start(loop, &shift->attempt);
    while (!shift->attempt.done && shift->task.state == TASK_RUNNING) {
        loop_wait(loop, TICK_MS);
        if (shift->attempt.done || clock_steady_ms() < next_check)
            continue;
        next_check = clock_steady_ms() + TICK_MS;
        check_limits(shift, deadline);
        /* Strays hold the worker's pipes open, so the attempt ends only once they are gone. */
        if (worker_is_unkept(&shift->attempt)) {
            keeper_kill_orphans();
            task_kill_strays(shift->site.arena, shift->task.id);
        }
    }
    agents_backend.stop(&shift->attempt);
    keeper_end_tree();
    task_kill_strays(shift->site.arena, shift->task.id);
    loop_free(loop);
}

static void take_report(struct shift *shift)
{
    struct arena *arena = shift->site.arena;
    const char *report = secrets_scrub(&shift->work.secrets, arena, buf_text(&shift->attempt.text));
    size_t length = strlen(report);
    if (length > REPORT_LIMIT) {
        length = utf8_floor(report, REPORT_LIMIT);
        task_add_note(arena, &shift->task, "Only the first MiB of its report was kept.");
    }
    shift->task.result = arena_strndup(arena, report, length);
}

/* The worker has ended by itself. */
static void judge(struct shift *shift)
{
    struct arena *arena = shift->site.arena;
    struct task_record *task = &shift->task;
    enum status status = shift->attempt.status;
    if (status == STATUS_OK || status == STATUS_TRUNCATED)
        take_report(shift);
    if (status == STATUS_OK)
        task->state = TASK_SUCCEEDED;
    else if (tasks_cancel_is_requested(shift->site.store, task->id))
        task->state = TASK_CANCELLED; /* whoever asked may have killed it */
    else if (status == STATUS_TRUNCATED || status == STATUS_EMPTY)
        fail_task(task, arena_printf(arena, "%s stopped %s. " LOOK_AT_CHANGES ".", task->agent,
                                     status == STATUS_EMPTY ? "without a report"
                                                            : "before it had finished"));
    else
        fail_task(task, secrets_scrub(&shift->work.secrets, arena, shift->attempt.error));
}

static void work(struct shift *shift)
{
    struct task_record *task = &shift->task;
    struct error err;
    if (brief(shift, &err) < 0) {
        fail_task(task, arena_strdup(shift->site.arena, err.message));
        task->charge = (struct charge){.id = task->charge.id, .known = true};
    } else {
        watch(shift);
        if (task->state == TASK_RUNNING)
            judge(shift);
        keep_accounts(shift);
        reserve_price(&task->charge, &shift->attempt);
        end_span(shift);
        buf_release(&shift->attempt.text);
    }

    /* There is nobody to hand the report to, so a store that is busy or full is waited for. */
    for (int tries = 0; tries < SAVE_TRIES && file_exists(shift->lock_path); tries++) {
        if (ledger_settle(shift->site.store, &task->charge, &err) == 0 &&
            task_conclude(&shift->site, task, &err) == 0)
            return;
        clock_sleep_ms(SAVE_PAUSE_MS);
    }
}

static void keep(const char *home, const char *id)
{
    struct error err;
    struct shift shift = {.site = {arena_new(), store_open(home, &err), home}};
    shift.lock_path = task_lock_path(&shift.site, id);
    if (shift.site.store &&
        tasks_find(shift.site.store, shift.site.arena, id, &shift.task, &err) == 0 &&
        shift.task.state == TASK_RUNNING)
        work(&shift);
    exporter_free(shift.span ? shift.span->exporter : NULL);
    store_close(shift.site.store);
    arena_free(shift.site.arena);
}

bool task_keeper_enter(int argc, char **argv)
{
    if (argc != 4 || !str_eq(argv[1], TASK_KEEPER_ARGUMENT) || !keeper_become_detached())
        return false;
    keep(argv[2], argv[3]);
    return true;
}
