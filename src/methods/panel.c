/* panel: everyone is asked at once, and the caller gets each one's capsule. */
#include "engine/budget.h"
#include "methods/manifest.h"

static int resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    return answers_resolve(setup, inputs, err) ? 0 : -1;
}

static int execute(struct run *run, const json_t *inputs, json_t *outcome, struct error *err)
{
    size_t count;
    struct request *requests = answers_requests(run_arena(run), inputs, 0, &count);
    if (!run_afford(run, requests, count)) {
        manifest_describe_inputs(run, inputs, outcome);
        return 0;
    }
    run_share(run, requests, count, count);
    return manifest_report(run, inputs, answers_collect(run, inputs, requests, count), outcome,
                           err);
}

const struct method method_panel = {resolve, execute};
