#include "web/calls.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/str.h"
#include "os/clock.h"

/* How soon the end of the wait, or of the client, is noticed. */
#define TICK_MS 50

struct web_calls {
    struct engine *engine;
    atomic_int runs;       /* those in `unwatched` too, so that always has room */
    pthread_mutex_t mutex; /* guards the rest */
    struct job *unwatched[JOB_RUN_LIMIT];
    size_t count;
};

struct web_calls *web_calls_new(struct engine *engine)
{
    struct web_calls *calls = xalloc(sizeof *calls);
    calls->engine = engine;
    pthread_mutex_init(&calls->mutex, NULL);
    return calls;
}

static bool has_ended(struct job *job)
{
    for (json_t *event; (event = job_next_event(job, 0));)
        json_decref(event);
    return job_finished(job);
}

/* Takes over `run` unless it is NULL, and lets go of the runs that have ended. */
static void tend(struct web_calls *calls, struct job *run)
{
    pthread_mutex_lock(&calls->mutex);
    if (run)
        calls->unwatched[calls->count++] = run;
    for (size_t i = calls->count; i-- > 0;) {
        if (!has_ended(calls->unwatched[i]))
            continue;
        job_free(calls->unwatched[i]);
        calls->unwatched[i] = calls->unwatched[--calls->count];
        calls->runs--;
    }
    pthread_mutex_unlock(&calls->mutex);
}

/* A dry run, or one that its cap refuses, starts and finishes with no event in between. */
static bool shows_work(const struct op *op, const json_t *event)
{
    const char *name = js_str(event, "event");
    return op->method ? str_starts(name, "call_") : str_eq(name, "run_started");
}

/* The result, or what a run has so far once `wait_s` is up. NULL if nobody is left to tell. */
static json_t *await_result(struct web_request *request, const struct op *op, struct job *job,
                            double wait_s)
{
    int64_t began_ms = clock_steady_ms();
    bool is_under_way = false;
    while (!job_finished(job)) {
        if (web_is_abandoned(request))
            return NULL;
        json_t *event = job_next_event(job, TICK_MS);
        is_under_way = is_under_way || ((op->flags & OP_RUNS) && shows_work(op, event));
        json_decref(event);

        bool overdue = (double)(clock_steady_ms() - began_ms) >= wait_s * 1000;
        json_t *so_far = is_under_way && overdue ? job_result(job) : NULL;
        if (so_far)
            return so_far;
    }
    return job_result(job);
}

static void reply(struct web_request *request, const json_t *result)
{
    const char *code = json_is_false(js_at(result, "ok")) ? js_str(result, "error.code") : NULL;
    /* A browser logs every 4xx as an error, and the web app's pages read the body anyway. */
    if (web_header(request, "X-Consult-Page"))
        code = NULL;
    if (result)
        web_reply_json(request, code ? web_status_of(error_kind_of(code)) : 200, result);
    else
        web_refuse(request, 503,
                   "The connection or the server is closing. A run may have begun: look with "
                   "get_run before asking again.");
}

void web_call(struct web_calls *calls, struct web_request *request, const struct op *op,
              const struct caller *caller)
{
    json_t *args = web_body_object(request);
    if (!args)
        return;
    tend(calls, NULL);
    struct error err;
    bool is_run = op->flags & OP_RUNS;
    if (is_run && job_count_run(&calls->runs, &err) < 0) {
        web_add_header(request, "Retry-After", "5");
        web_refuse(request, 429, "%s", err.message);
        return;
    }
    struct job *job = job_start(calls->engine, op, args, caller);
    reply(request, js_own(request->arena, await_result(request, op, job, caller->wait_s)));

    /* A run outlives its client, since calls that were cut off would be paid for and lost. */
    if (is_run) {
        tend(calls, job);
    } else {
        job_stop(job, STOP_CANCEL);
        job_free(job);
    }
}

void web_calls_free(struct web_calls *calls)
{
    if (!calls)
        return;
    for (size_t i = 0; i < calls->count; i++)
        job_stop(calls->unwatched[i], STOP_INTERRUPT);
    for (size_t i = 0; i < calls->count; i++)
        job_free(calls->unwatched[i]);
    pthread_mutex_destroy(&calls->mutex);
    free(calls);
}
