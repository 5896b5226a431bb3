#include "mcp/work.h"

#include <math.h>

#include "mcp/progress.h"
#include "os/clock.h"

/* How soon a stop, a heartbeat or the end of the wait is noticed. */
#define TICK_MS 50

/* One turn of waiting on a job: passes on a stop, and gives the next event or NULL. */
static json_t *next_event(struct mcp_request *request, struct job *job)
{
    enum stop stop = mcp_request_stop(request);
    if (stop != STOP_NONE)
        job_stop(job, stop);
    return job_next_event(job, TICK_MS);
}

/* The job's result, or what it has so far once `wait_s` is up. */
static json_t *await_result(struct mcp_request *request, struct job *job,
                            struct mcp_progress *progress, double wait_s)
{
    while (!job_finished(job)) {
        json_t *event = next_event(request, job);
        mcp_progress_report(progress, event);
        json_decref(event);

        bool overdue = (double)(clock_steady_ms() - progress->began_ms) >= wait_s * 1000;
        json_t *so_far = overdue && mcp_request_stop(request) == STOP_NONE ? job_result(job) : NULL;
        if (so_far)
            return so_far;
    }
    return job_result(job);
}

void mcp_work(struct mcp_request *request, const struct op *op, json_t *args,
              const struct caller *caller, mcp_responder *respond)
{
    struct mcp_server *server = request->server;
    bool is_run = op->flags & OP_RUNS;
    struct error err;
    if (is_run && job_count_run(&server->runs, &err) < 0) {
        respond(request, js_own(request->arena, job_failure(&err, NULL)));
        return;
    }
    struct mcp_progress progress = mcp_progress_begin(request);
    struct job *job = job_start(server->engine, op, args, caller);
    json_t *outcome = await_result(request, job, &progress, is_run ? caller->wait_s : HUGE_VAL);
    respond(request, js_own(request->arena, outcome));
    while (!job_finished(job))
        json_decref(next_event(request, job));
    job_free(job);
    if (is_run)
        server->runs--;
}
