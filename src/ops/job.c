#include "ops/job.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/str.h"
#include "catalog/secrets.h"
#include "methods/report.h"
#include "ops/call.h"
#include "ops/fit.h"
#include "ops/gate.h"
#include "ops/running.h"
#include "os/clock.h"
#include "os/thread.h"

/* Progress is dropped, rather than piled up, for a front end that has fallen this far behind. */
enum {
    BACKLOG_LIMIT = 1024
};

/* Only how often job_call() wakes: it hears of the end at once. */
#define LOOK_MS 1000

struct job {
    struct engine *engine;
    const struct op *op;
    json_t *args;
    struct caller caller;
    atomic_int stop;
    pthread_t thread;

    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t changed;
    json_t *events;
    char *run_id;
    json_t *result; /* set last */
};

/* Call it with the mutex held. */
static void note_run_id(struct job *job, const char *id)
{
    if (!job->run_id && id)
        job->run_id = xstrdup(id);
}

static void on_event(void *data, json_t *event)
{
    struct job *job = data;
    engine_observe(job->engine, event);
    pthread_mutex_lock(&job->mutex);
    note_run_id(job, js_str(event, "run_id"));
    if (json_array_size(job->events) < BACKLOG_LIMIT ||
        !str_eq(js_str(event, "event"), "call_progress"))
        json_array_append(job->events, event);
    json_decref(event);
    pthread_cond_broadcast(&job->changed);
    pthread_mutex_unlock(&job->mutex);
}

json_t *job_failure(const struct error *err, const char *run_id)
{
    return json_pack("{sbs{sssoso}}", "ok", false, "error", "code", error_code(err->kind),
                     "message", js_text(err->message), "run_id", js_text(run_id));
}

int job_check(const json_t *result, struct error *err)
{
    if (!json_is_false(js_at(result, "ok")))
        return 0;
    return fail_with(err, error_kind_of(js_str(result, "error.code")), "%s",
                     js_str_or(result, "error.message", ""));
}

/* A message may quote an argument, and someone may have passed a key by mistake. */
static json_t *failure(const struct op_call *call, const struct error *err)
{
    if (!call->site.catalog)
        return job_failure(err, call->run_id);
    struct secrets secrets = secrets_collect(call->site.catalog);
    struct error clean;
    error_set(&clean, err->kind, "%s", secrets_scrub(&secrets, call->site.arena, err->message));
    return job_failure(&clean, call->run_id);
}

static json_t *perform(struct op_call *call, const json_t *given)
{
    const struct op *op = call->op;
    struct error err = {0};
    json_t *result = js_own(call->site.arena, json_object());
    if (gate_guards(op->group) &&
        (!op_catalog(call, &err) || gate_check(call->site.catalog, op, &call->caller, &err) < 0))
        return failure(call, &err);
    call->args = params_check(call->site.arena, op->params, given, &err);
    if (!call->args || (op->method ? running_begin : op->handler)(call, result, &err) < 0)
        return failure(call, &err);
    if (call->caller.is_agent)
        return fit_result(result, AGENT_RESULT_LIMIT);
    return json_incref(result);
}

static void announce_failure(const struct op_call *call, const json_t *result)
{
    struct error err;
    if (job_check(result, &err) == 0)
        return;
    struct arena *arena = call->site.arena;
    json_t *event = js_own(arena, json_object());
    js_set_str(event, "event", "tool_failed");
    js_set_str(event, "run_id", call->run_id);
    js_set_str(event, "message", arena_printf(arena, "%s: %s", call->op->name, err.message));
    engine_observe(call->site.engine, event);
}

static void *work(void *data)
{
    struct job *job = data;
    struct op_call call = {
        .op = job->op,
        .caller = job->caller,
        .site = {.arena = arena_new(),
                 .engine = job->engine,
                 .forgets_dry_runs = job->caller.forgets_dry_runs,
                 .stop = &job->stop,
                 .on_event = on_event,
                 .data = job},
    };
    json_t *result = perform(&call, job->args);
    announce_failure(&call, result);
    arena_free(call.site.arena);

    pthread_mutex_lock(&job->mutex);
    job->result = result;
    pthread_cond_broadcast(&job->changed);
    pthread_mutex_unlock(&job->mutex);
    return NULL;
}

struct job *job_start(struct engine *engine, const struct op *op, json_t *args,
                      const struct caller *caller)
{
    struct job *job = xalloc(sizeof *job);
    job->engine = engine;
    job->op = op;
    job->args = json_incref(args);
    job->caller = *caller;
    job->events = json_array();
    atomic_init(&job->stop, STOP_NONE);
    pthread_mutex_init(&job->mutex, NULL);
    pthread_cond_init(&job->changed, NULL);
    job->thread = thread_start(work, job);
    return job;
}

json_t *job_next_event(struct job *job, int64_t timeout_ms)
{
    int64_t deadline = clock_steady_ms() + timeout_ms;
    pthread_mutex_lock(&job->mutex);
    while (!json_array_size(job->events) && !job->result && clock_steady_ms() < deadline)
        thread_wait(&job->changed, &job->mutex, deadline - clock_steady_ms());
    json_t *event = json_incref(json_array_get(job->events, 0));
    json_array_remove(job->events, 0);
    pthread_mutex_unlock(&job->mutex);
    return event;
}

bool job_finished(struct job *job)
{
    pthread_mutex_lock(&job->mutex);
    bool finished = job->result && !json_array_size(job->events);
    pthread_mutex_unlock(&job->mutex);
    return finished;
}

/* Read from the store, as any other process would, since the run belongs to the job's thread. */
static json_t *result_so_far(struct job *job, const char *id)
{
    struct arena *arena = arena_new();
    struct error err;
    struct run_record record;
    json_t *report = NULL;
    struct store *store = engine_borrow_store(job->engine, &err);
    if (store && run_look_up(store, arena, engine_home(job->engine), id, &record, &err) == 0 &&
        record.state == RUN_RUNNING)
        report = report_load(arena, store, &record, &err);
    engine_return_store(job->engine, store);
    report = report && job->caller.is_agent ? fit_result(report, AGENT_RESULT_LIMIT)
                                            : json_incref(report);
    arena_free(arena);
    return report;
}

json_t *job_result(struct job *job)
{
    pthread_mutex_lock(&job->mutex);
    json_t *result = json_incref(job->result);
    const char *id = job->run_id;
    pthread_mutex_unlock(&job->mutex);
    return result || !id ? result : result_so_far(job, id);
}

void job_stop(struct job *job, enum stop why)
{
    int none = STOP_NONE;
    atomic_compare_exchange_strong(&job->stop, &none, (int)why);
}

void job_free(struct job *job)
{
    if (!job)
        return;
    pthread_join(job->thread, NULL);
    pthread_cond_destroy(&job->changed);
    pthread_mutex_destroy(&job->mutex);
    json_decref(job->args);
    json_decref(job->events);
    json_decref(job->result);
    free(job->run_id);
    free(job);
}

json_t *job_call(struct engine *engine, const struct op *op, json_t *args,
                 const struct caller *caller)
{
    struct job *job = job_start(engine, op, args, caller);
    while (!job_finished(job))
        json_decref(job_next_event(job, LOOK_MS));
    json_t *result = job_result(job);
    job_free(job);
    return result;
}

int job_count_run(atomic_int *runs, struct error *err)
{
    int count = *runs;
    while (count < JOB_RUN_LIMIT)
        if (atomic_compare_exchange_weak(runs, &count, count + 1))
            return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "This server is at its limit of %d runs at once. Wait for one with get_run, "
                     "or stop one with cancel_run.",
                     JOB_RUN_LIMIT);
}
