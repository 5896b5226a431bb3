#include "cli/cli.h"

#include <signal.h>

#include "base/str.h"
#include "cli/progress.h"
#include "cli/render.h"
#include "cli/result.h"
#include "cli/signals.h"

/* How long a signal may go unnoticed. */
enum {
    TICK_MS = 50
};

static const struct caller user = {.is_agent = false, .wait_s = 0};

json_t *cli_watch(struct cli *cli, const struct op *op, json_t *args)
{
    struct progress progress;
    progress_init(&progress, &cli->err);
    signals_catch();

    struct job *job = job_start(cli->engine, op, args, &user);
    while (!job_finished(job)) {
        if (signals_caught() && !progress.stopping) {
            job_stop(job, signals_caught() == SIGINT ? STOP_CANCEL : STOP_INTERRUPT);
            progress_note_stop(&progress);
        }
        json_t *event = job_next_event(job, TICK_MS);
        progress_update(&progress, event);
        json_decref(event);
    }
    json_t *result = js_own(cli->arena, job_result(job));
    job_free(job);

    signals_release();
    progress_release(&progress);
    return result;
}

static int exit_code_of_failure(const json_t *result)
{
    enum error_kind kind = error_kind_of(js_str(result, "error.code"));
    return kind == ERROR_INVALID_INPUT || kind == ERROR_UNKNOWN_MODEL ? EXIT_USAGE : EXIT_FAILED;
}

/* Only the command that made a run answers for it: showing a cancelled run is a success. */
static int exit_code_of(const struct op *op, const json_t *result)
{
    if (result_is_failure(result))
        return exit_code_of_failure(result);
    if (!(op->flags & OP_RUNS) || result_is_dry_run(result))
        return EXIT_DONE;
    return result_is_finished(result) ? EXIT_DONE : EXIT_FAILED;
}

static void print_result(struct cli *cli, const json_t *result, renderer *render)
{
    if (cli->json)
        console_print_json(&cli->out, result);
    else if (result_is_failure(result))
        render_failure(cli, result);
    else
        render(cli, result);
}

int cli_fail(struct cli *cli, const struct error *err)
{
    json_t *result = js_own(cli->arena, job_failure(err, NULL));
    print_result(cli, result, render_failure);
    return exit_code_of_failure(result);
}

int cli_present(struct cli *cli, const struct op *op, const json_t *result, renderer *render)
{
    /* Whoever stopped a run wants the prompt back, not pages that `show` can give later. */
    bool stopped = signals_caught() && (op->flags & OP_RUNS) && !result_is_failure(result) &&
                   !str_eq(js_str(result, "state"), "done") && !js_true(result, "unsaved");
    if (cli->json || !stopped)
        print_result(cli, result, render);
    if (stopped)
        render_footer(cli, result);
    return exit_code_of(op, result);
}

int cli_perform(struct cli *cli, const struct op *op, json_t *args, renderer *render)
{
    return cli_present(cli, op, cli_watch(cli, op, args), render);
}

json_t *cli_fetch(struct cli *cli, const struct op *op, json_t *args, struct error *err)
{
    json_t *result = js_own(cli->arena, job_call(cli->engine, op, args, &user));
    return job_check(result, err) < 0 ? NULL : result;
}
