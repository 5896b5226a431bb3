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

static bool take_run_slot(struct mcp_server *server)
{
    int runs = server->runs;
    while (runs < MCP_RUN_LIMIT)
        if (atomic_compare_exchange_weak(&server->runs, &runs, runs + 1))
            return true;
    return false;
}

static json_t *too_busy(void)
{
    return json_pack("{s:b, s:{s:s, s:o, s:n}}", "ok", false, "error", "code",
                     error_code(ERROR_INVALID_INPUT), "message",
                     json_sprintf("This server is at its limit of %d runs at once. Wait for one "
                                  "with get_run, or stop one with cancel_run.",
                                  MCP_RUN_LIMIT),
                     "run_id");
}

void mcp_work(struct mcp_request *request, const struct op *op, json_t *args,
              const struct caller *caller, mcp_responder *respond)
{
    struct mcp_server *server = request->server;
    bool is_run = op->flags & OP_RUNS;
    if (is_run && !take_run_slot(server)) {
        respond(request, js_own(request->arena, too_busy()));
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
