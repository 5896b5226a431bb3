/* The public face of ops/job.h. */
#include <stdlib.h>

#include "base/alloc.h"
#include "lib/crossing.h"
#include "lib/handle.h"
#include "ops/job.h"

#define LONG_WAIT_MS 60000

struct consult_job {
    struct consult *consult;
    struct job *work; /* NULL if the call was refused before it began */
    struct uri_form uri_form;
    char *event;
    char *result; /* NULL until it is first asked for */
    enum consult_status status;
};

static enum consult_status status_of(const json_t *result)
{
    static const enum consult_status statuses[] = {
        [ERROR_INVALID_INPUT] = CONSULT_INVALID_INPUT,
        [ERROR_UNKNOWN_MODEL] = CONSULT_UNKNOWN_MODEL,
        [ERROR_RUN_NOT_FOUND] = CONSULT_RUN_NOT_FOUND,
        [ERROR_UPSTREAM] = CONSULT_UPSTREAM_ERROR,
        [ERROR_INTERNAL] = CONSULT_INTERNAL_ERROR,
    };
    const char *code = json_is_false(js_at(result, "ok")) ? js_str(result, "error.code") : NULL;
    return code ? statuses[error_kind_of(code)] : CONSULT_OK;
}

/* Takes over the reference. */
static void keep_result(struct consult_job *job, json_t *result)
{
    struct arena *arena = arena_new();
    js_own(arena, result);
    job->status = status_of(result);
    job->result = crossing_write(uri_form_apply(&job->uri_form, arena, result));
    arena_free(arena);
}

static int begin(struct consult_job *job, const char *tool, const char *arguments,
                 struct error *err)
{
    static const struct caller program = {.is_agent = false, .wait_s = 0};
    struct engine *engine = handle_engine(job->consult, err);
    const struct op *op = engine ? op_find(tool ? tool : "", err) : NULL;
    json_t *args = op ? crossing_read(op, arguments, err) : NULL;
    if (!args)
        return -1;
    job->uri_form = handle_uri_form(job->consult);
    job->work = job_start(engine, op, args, &program);
    json_decref(args);
    return 0;
}

struct consult_job *consult_job_start(struct consult *consult, const char *tool,
                                      const char *arguments)
{
    struct consult_job *job = xalloc(sizeof *job);
    job->consult = handle_hold(consult);
    struct error err;
    if (begin(job, tool, arguments, &err) < 0)
        keep_result(job, job_failure(&err, NULL));
    return job;
}

bool consult_job_finished(struct consult_job *job)
{
    return !job || !job->work || job_finished(job->work);
}

const char *consult_job_next_event(struct consult_job *job, int timeout_ms)
{
    if (consult_job_finished(job))
        return NULL;
    json_t *event = job_next_event(job->work, timeout_ms < 0 ? LONG_WAIT_MS : timeout_ms);
    while (!event && timeout_ms < 0 && !job_finished(job->work))
        event = job_next_event(job->work, LONG_WAIT_MS);
    free(job->event);
    job->event = event ? crossing_write(event) : NULL;
    json_decref(event);
    return job->event;
}

void consult_job_cancel(struct consult_job *job)
{
    if (job && job->work)
        job_stop(job->work, STOP_CANCEL);
}

enum consult_status consult_job_wait(struct consult_job *job, const char **result)
{
    static const char no_job[] =
        "{\"ok\":false,\"error\":{\"code\":\"invalid_input\",\"message\":\"The job is NULL. Pass "
        "the one that consult_job_start() returned.\",\"run_id\":null}}";
    while (!consult_job_finished(job))
        json_decref(job_next_event(job->work, LONG_WAIT_MS));
    if (job && !job->result)
        keep_result(job, job_result(job->work));
    if (result)
        *result = job ? job->result : no_job;
    return job ? job->status : CONSULT_INVALID_INPUT;
}

void consult_job_free(struct consult_job *job)
{
    if (!job)
        return;
    consult_job_cancel(job);
    job_free(job->work);
    consult_close(job->consult);
    free(job->event);
    free(job->result);
    free(job);
}

enum consult_status consult_call(struct consult *consult, const char *tool, const char *arguments,
                                 consult_listener *listen, void *data, char **result)
{
    struct consult_job *job = consult_job_start(consult, tool, arguments);
    for (const char *event; listen && (event = consult_job_next_event(job, -1));)
        if (!listen(data, event))
            consult_job_cancel(job);
    const char *text;
    enum consult_status status = consult_job_wait(job, &text);
    if (result)
        *result = xstrdup(text);
    consult_job_free(job);
    return status;
}
