#include "ops/running.h"

#include "backends/agents/agents.h"
#include "methods/method.h"
#include "methods/report.h"
#include "net/loop.h"
#include "ops/scope.h"
#include "os/clock.h"
#include "store/conversations.h"

/* An owner looks for a cancel four times a second. */
enum {
    CANCEL_PATIENCE_MS = 3000
};

static int report(struct op_call *call, const struct run_record *record, json_t *result,
                  struct error *err)
{
    json_t *loaded = report_load(call->site.arena, call->site.store, record, err);
    return loaded ? json_object_update(result, loaded) : -1;
}

/* A verdict that was paid for stands until a resume has a better one to put in its place. */
static void keep_earlier_verdict(struct op_call *call, struct run *run, json_t *outcome)
{
    if (!json_is_null(js_at(outcome, "synthesis")))
        return;
    struct error ignored;
    const json_t *earlier = runs_outcome(call->site.store, call->site.arena, run_id(run), &ignored);
    if (!js_str(earlier, "synthesis"))
        return;
    js_copy(outcome, earlier, "synthesis");
    js_copy(outcome, earlier, "synthesiser");
    js_copy(outcome, earlier, "synthesiser_model_id");
    run_shortfall(run, "The synthesis shown is the one from before this resume.");
}

static int execute(struct op_call *call, const struct method *method, struct run *run,
                   const json_t *inputs, json_t *result, struct error *err)
{
    call->run_id = run_id(run);
    json_t *outcome = js_own(call->site.arena, json_object());
    int status = method->execute(run, inputs, outcome, err);
    keep_earlier_verdict(call, run, outcome);
    struct run_record record = run_end(run, outcome, status < 0 ? err : NULL);
    if (record.state == RUN_FAILED)
        return -1;
    if (js_true(outcome, "unsaved") && !json_array_size(js_at(outcome, "answers")))
        return fail_with(err, ERROR_INTERNAL, "%s", js_str(outcome, "partial_reason"));
    if (record.state != RUN_DONE && !js_true(outcome, "unsaved"))
        return report(call, &record, result, err);
    return json_object_update(result, report_compose(call->site.arena, &record, outcome));
}

/* An advisor with a shell could otherwise start a consult that asks it again. */
static int refuse_beneath_advisor(struct error *err)
{
    if (!agents_are_above())
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "This consult was started by one of consult's own advisors, so it asks "
                     "nobody. Answer the question yourself.");
}

int running_begin(struct op_call *call, json_t *result, struct error *err)
{
    if (refuse_beneath_advisor(err) < 0)
        return -1;
    struct arena *arena = call->site.arena;
    if (!js_true(call->args, "dry_run"))
        loop_warm_up(arena);
    struct catalog *catalog = op_catalog(call, err);
    struct caps caps;
    if (!catalog || catalog_caps(catalog, js_at(call->args, "max_run_usd"), &caps, err) < 0 ||
        !op_store(call, err))
        return -1;
    catalog_limit_privacy(catalog, js_str(call->args, "max_privacy_tier"));

    json_t *inputs = js_own(arena, json_object());
    if (scope_inherit(call, inputs, err) < 0)
        return -1;
    struct setup setup = {
        .arena = arena,
        .catalog = catalog,
        .store = call->site.store,
        .args = call->args,
        .thread_id = call->caller.thread_id,
    };
    if (!(setup.library = op_library(call, err)))
        return -1;
    setup.roots = setup.library->roots;
    if (call->op->method->resolve(&setup, inputs, err) < 0)
        return -1;
    js_set_str(inputs, "max_privacy_tier", privacy_names[catalog->max_privacy]);

    struct run *run =
        run_begin(&call->site, call->op->name, inputs, &caps, js_true(call->args, "dry_run"), err);
    return run ? execute(call, call->op->method, run, inputs, result, err) : -1;
}

static void announce_wait(struct op_call *call)
{
    call->site.on_event(
        call->site.data,
        json_pack("{ssssso}", "event", "run_started", "run_id", call->run_id, "message",
                  json_sprintf("Run %s is already going; waiting for it", call->run_id)));
}

/*
 * Gets the run's lock, and then its record. If the run has an owner this waits, and `*lock` stays
 * NULL when that owner brings it to an end, or when the call is stopped.
 */
static int acquire(struct op_call *call, struct run_record *record, struct lock **lock,
                   struct error *err)
{
    const char *home = engine_home(call->site.engine);
    bool owned = false;
    do {
        if (op_find_run(call, record, err) < 0)
            return -1;
        if (record->state == RUN_RUNNING && !owned)
            announce_wait(call);
        owned = owned || record->state == RUN_RUNNING;
        if (owned && record->state != RUN_RUNNING && record->state != RUN_INTERRUPTED)
            return 0;
        if (record->state != RUN_RUNNING &&
            run_try_lock(call->site.arena, home, record->id, lock, err) < 0)
            return -1;
    } while (!*lock && op_pause(call));
    return *lock ? runs_find(call->site.store, call->site.arena, record->id, record, err) : 0;
}

static bool has_nothing_left(const struct run_record *record)
{
    return record->dry_run || (record->state == RUN_DONE && !record->partial);
}

/* A run goes on reading the folder that it began in, which for a review is called `folder`. */
static int check_reach(const struct op_call *call, const json_t *inputs, struct error *err)
{
    const char *folder = js_str_or(inputs, "cwd", js_str(inputs, "folder"));
    const struct roots *reach = call->site.reach;
    if (!folder || roots_hold(reach, folder) || roots_hold_all_of(call->site.arena, reach, folder))
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "That run began in %s, outside the trusted roots, so a remote caller cannot "
                     "resume it. Run `consult resume %s` on the server's machine.",
                     folder, call->run_id);
}

/* Everything that a resume needs but the lock, so that a fault is reported before any wait. */
static json_t *prepare_resume(struct op_call *call, const struct run_record *record,
                              struct caps *caps, struct error *err)
{
    struct arena *arena = call->site.arena;
    const json_t *asked = js_at(call->args, "max_run_usd");
    if (!asked)
        asked = js_own(arena, json_real(money_to_usd(record->cap)));
    if (conversations_check_turn(call->site.store, record->id, err) < 0 || !op_catalog(call, err) ||
        catalog_caps(call->site.catalog, asked, caps, err) < 0)
        return NULL;
    json_t *inputs = runs_inputs(call->site.store, arena, record->id, err);
    catalog_limit_privacy(call->site.catalog, js_str(inputs, "max_privacy_tier"));
    if (scope_check_asking(call, inputs, err) < 0 || check_reach(call, inputs, err) < 0)
        return NULL;
    return inputs;
}

int running_resume(struct op_call *call, json_t *result, struct error *err)
{
    if (refuse_beneath_advisor(err) < 0)
        return -1;
    struct run_record record;
    if (op_find_run(call, &record, err) < 0)
        return -1;
    /* A step shares its parent's cap, so it goes on only as a part of that. */
    call->run_id = record.parent_id ? record.parent_id : record.id;
    if (op_find_run(call, &record, err) < 0 || report_check_kept(&record, err) < 0)
        return -1;
    if (has_nothing_left(&record))
        return report(call, &record, result, err);
    struct caps caps;
    const struct op *op = op_find(record.tool, err);
    const json_t *inputs = op ? prepare_resume(call, &record, &caps, err) : NULL;
    if (!inputs)
        return -1;

    struct lock *lock = NULL;
    int status = acquire(call, &record, &lock, err);
    if (status < 0 || !lock || has_nothing_left(&record) || record.pruned) {
        lock_free(lock);
        return status < 0 ? -1 : report(call, &record, result, err);
    }
    struct run *run = run_take_over(&call->site, &record, lock, &caps, err);
    return run ? execute(call, op->method, run, inputs, result, err) : -1;
}

/* A run whose owner has died has nobody to see the request, so it is marked here. */
static int cancel_orphan(struct op_call *call, struct run_record *record, struct error *err)
{
    struct lock *lock;
    if (run_try_lock(call->site.arena, engine_home(call->site.engine), record->id, &lock, err) < 0)
        return -1;
    int status = lock ? runs_find(call->site.store, call->site.arena, record->id, record, err) : 0;
    if (lock && status == 0 && (record->state == RUN_RUNNING || record->state == RUN_INTERRUPTED)) {
        record->state = RUN_CANCELLED;
        status = runs_update(call->site.store, record, NULL, err);
    }
    lock_free(lock);
    return status;
}

static const char *cancel_message(enum run_state state)
{
    if (state == RUN_CANCELLED)
        return "The run is cancelled. Its finished answers are kept, for synthesise or a resume.";
    if (state == RUN_DONE || state == RUN_FAILED)
        return "The run had already ended, so there was nothing to cancel.";
    return "The run has been asked to stop, but the process that owns it has not yet done so.";
}

int running_cancel(struct op_call *call, json_t *result, struct error *err)
{
    struct run_record record;
    if (op_find_run(call, &record, err) < 0 ||
        runs_request_cancel(call->site.store, record.id, err) < 0)
        return -1;
    int64_t deadline = clock_steady_ms() + CANCEL_PATIENCE_MS;
    while (record.state == RUN_RUNNING && clock_steady_ms() < deadline && op_pause(call))
        if (op_find_run(call, &record, err) < 0)
            return -1;
    if (record.state == RUN_INTERRUPTED && cancel_orphan(call, &record, err) < 0)
        return -1;
    js_set_str(result, "message", cancel_message(record.state));
    return json_object_update(result,
                              js_own(call->site.arena, report_summary(call->site.arena, &record)));
}
