#include "cli/hosted.h"

#include <signal.h>
#include <unistd.h>

#include "backends/host.h"
#include "base/str.h"
#include "catalog/pi.h"
#include "cli/result.h"
#include "cli/signals.h"
#include "ops/table.h"
#include "ops/workflows.h"

enum {
    PROTOCOL = 1,
    TICK_MS = 50
};

static const struct op *find_op(const json_t *greeting, struct error *err)
{
    static const struct op *const offered[] = {&op_run_workflow, &op_resume_run,
                                               &op_list_workflows};
    for (size_t i = 0; js_int(greeting, "protocol", 0) == PROTOCOL && i < COUNT(offered); i++)
        if (str_eq(js_str(greeting, "tool"), offered[i]->name))
            return offered[i];
    return fail_null(err, ERROR_INVALID_INPUT,
                     "This consult does not understand Pi's extension. Install both from the same "
                     "version.");
}

static json_t *perform(struct cli *cli, const struct op *op, json_t *args, const struct pi *pi)
{
    signals_catch();
    struct job *job = job_start(cli->engine, op, args, &(struct caller){.pi = pi});
    while (!job_finished(job)) {
        if (signals_caught())
            job_stop(job, signals_caught() == SIGINT ? STOP_CANCEL : STOP_INTERRUPT);
        json_t *event = job_next_event(job, TICK_MS);
        /* Events come four times a second, so this is also how the host's death is noticed. */
        if (event &&
            !host_link_send(pi->link, json_pack("{ssso}", "type", "event", "event", event)))
            job_stop(job, STOP_INTERRUPT);
    }
    json_t *result = js_own(cli->arena, job_result(job));
    job_free(job);
    signals_release();
    return result;
}

static int send_failure(struct host_link *link, const char *message, const char *run_id)
{
    host_link_send(link, json_pack("{sssoso}", "type", "failure", "message", js_text(message),
                                   "run_id", js_text(run_id)));
    return EXIT_FAILED;
}

int hosted_serve(struct cli *cli)
{
    struct error err;
    struct host_link *link = host_link_new(cli->arena, STDIN_FILENO, STDOUT_FILENO);
    const json_t *greeting = host_link_greeting(link, cli->arena, &err);
    const struct op *op = greeting ? find_op(greeting, &err) : NULL;
    if (!op)
        return send_failure(link, err.message, NULL);

    json_t *args = js_at(greeting, "arguments");
    json_t *result = perform(cli, op, args, &(struct pi){js_at(greeting, "pi"), link});
    bool is_run = op->flags & OP_RUNS;
    if (result_is_failure(result) || (is_run && workflows_fault(result)))
        return send_failure(link, workflows_fault(result),
                            js_str_or(result, "error.run_id", js_str(result, "run_id")));
    json_t *last = json_pack("{sssO}", "type", "result", "result", result);
    if (is_run)
        js_set_str(last, "message", workflows_message(cli->arena, result, js_str(args, "prompt")));
    return host_link_send(link, last) ? EXIT_DONE : EXIT_FAILED;
}
