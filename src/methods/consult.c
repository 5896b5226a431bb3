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

static const struct param roles = {
    .name = "roles",
    .type = PARAM_MAP,
    .help = "Stances for single members, as name=stance",
    .hint = "{alias:stance}",
};

const struct op op_consult = {
    .name = "consult",
    .title = "Consult",
    .group = "panels",
    .summary = "Ask a panel, and get a verdict with the dissent kept",
    .description =
        "Get a second opinion: asks several models at once and returns one verdict with the "
        "dissent kept. Use when stuck, or before a choice that is hard to undo. Not for "
        "what you can look up or test. They see only the prompt and attachments.",
    .params =
        PARAMS(&param_prompt, PANEL_PARAMS, &roles, &param_synthesiser, &param_rubric, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY | OP_IN_FULL,
    .method = &method_consult,
};
