/* consult: a panel, and then a synthesis of its answers. */
#include "engine/budget.h"
#include "methods/manifest.h"
#include "methods/synthesis.h"

static int resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    const struct panel *panel = answers_resolve(setup, inputs, err);
    if (!panel)
        return -1;
    return synthesis_resolve(setup, panel, js_str(setup->args, "synthesiser"),
                             js_str(setup->args, "rubric"), inputs, err);
}

static int execute(struct run *run, const json_t *inputs, json_t *outcome, struct error *err)
{
    struct arena *arena = run_arena(run);
    js_set_str(outcome, "synthesis", NULL);
    js_set_str(outcome, "synthesiser", NULL);

    size_t members;
    struct request *requests = answers_requests(arena, inputs, 1, &members);
    size_t expected = members;
    if (members > 1)
        requests[expected++] = synthesis_forecast(arena, inputs, members);
    if (!run_afford(run, requests, expected)) {
        manifest_describe_inputs(run, inputs, outcome);
        return 0;
    }

    run_share(run, requests, members, expected);
    const struct answers *answers = answers_collect(run, inputs, requests, members);
    if (manifest_report(run, inputs, answers, outcome, err) < 0)
        return -1;
    synthesis_conclude(run, inputs, answers, NULL, outcome);
    return 0;
}

const struct method method_consult = {resolve, execute};
