#include "mcp/tools.h"

#include <math.h>

#include "base/str.h"
#include "mcp/host.h"
#include "mcp/progress.h"
#include "ops/job.h"
#include "os/clock.h"

/* How soon a stop, a heartbeat or the end of the wait is noticed. */
#define TICK_MS 50

static json_t *describe(const struct op *op, enum mcp_version version)
{
    json_t *tool = json_pack("{s:s, s:s, s:o}", "name", op->name, "description", op->description,
                             "inputSchema", params_schema(op->params));
    if (version >= MCP_WITH_ANNOTATIONS) {
        /* The two hints left out default to the cautious answer. */
        json_t *hints = js_set(tool, "annotations", json_object());
        js_set_bool(hints, "readOnlyHint", op->flags & OP_READ_ONLY);
        js_set_bool(hints, "openWorldHint", op->flags & OP_RUNS);
    }
    return tool;
}

void mcp_tools_list(struct mcp_request *request)
{
    json_t *result = json_object(), *tools = js_set(result, "tools", json_array());
    for (const struct op **op = request->server->tools; *op; op++)
        js_push(tools, describe(*op, request->version));
    mcp_request_answer(request, result);
}

/* Some hosts show a model only the text, and some only the object, so each holds all of it. */
static void answer(struct mcp_request *request, json_t *outcome)
{
    js_own(request->arena, outcome);
    json_t *result = json_pack("{s:[{s:s, s:s}]}", "content", "type", "text", "text",
                               js_dump(request->arena, outcome));
    if (request->version >= MCP_WITH_STRUCTURED_CONTENT)
        js_set(result, "structuredContent", json_incref(outcome));
    js_set_bool(result, "isError", json_is_false(js_at(outcome, "ok")));
    mcp_request_answer(request, result);
}

static void answer_too_busy(struct mcp_request *request)
{
    answer(request, json_pack("{s:b, s:{s:s, s:o, s:n}}", "ok", false, "error", "code",
                              error_code(ERROR_INVALID_INPUT), "message",
                              json_sprintf("This server is at its limit of %d runs at once. Wait "
                                           "for one with get_run, or stop one with cancel_run.",
                                           MCP_RUN_LIMIT),
                              "run_id"));
}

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

static void run(struct mcp_request *request, const struct op *op, json_t *args)
{
    struct mcp_server *server = request->server;
    struct mcp_progress progress = mcp_progress_begin(request);
    struct caller caller = {.is_agent = true, .wait_s = server->wait_s};
    if (caller.wait_s < 0)
        caller.wait_s = mcp_host_wait_s(request->host, progress.token != NULL);

    struct job *job = job_start(server->engine, op, args, &caller);
    double wait_s = op->flags & OP_RUNS ? caller.wait_s : HUGE_VAL;
    answer(request, await_result(request, job, &progress, wait_s));
    while (!job_finished(job))
        json_decref(next_event(request, job));
    job_free(job);
}

static void refuse_name(struct mcp_request *request, const char *name)
{
    json_t *offered = js_own(request->arena, json_array());
    for (const struct op **op = request->server->tools; *op; op++)
        js_push(offered, js_text((*op)->name));
    name = str_excerpt(request->arena, name, 80);
    mcp_request_fail(request, RPC_INVALID_PARAMS,
                     "This server offers no tool \"%s\".%s See tools/list.", name,
                     str_suggest(request->arena, name, js_names(request->arena, offered)));
}

static bool take_run_slot(struct mcp_server *server)
{
    int runs = server->runs;
    while (runs < MCP_RUN_LIMIT)
        if (atomic_compare_exchange_weak(&server->runs, &runs, runs + 1))
            return true;
    return false;
}

void mcp_tools_call(struct mcp_request *request)
{
    struct mcp_server *server = request->server;
    const char *name = js_str_or(request->params, "name", "");
    json_t *args = js_at(request->params, "arguments");
    args = json_is_null(args) ? NULL : args;
    const struct op **op = server->tools;
    while (*op && !str_eq((*op)->name, name))
        op++;

    if (!*op) {
        refuse_name(request, name);
    } else if (args && !json_is_object(args)) {
        mcp_request_fail(request, RPC_INVALID_PARAMS, "The arguments must be an object.");
    } else if (!((*op)->flags & OP_RUNS)) {
        run(request, *op, args);
    } else if (take_run_slot(server)) {
        run(request, *op, args);
        server->runs--;
    } else {
        answer_too_busy(request);
    }
}
