/* panel: everyone is asked at once, and the caller gets each one's capsule. */
#include "engine/budget.h"
#include "methods/blind.h"
#include "methods/manifest.h"
#include "methods/rank.h"

static int resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    const struct panel *panel = answers_resolve(setup, inputs, err);
    if (!panel)
        return -1;
    js_copy(inputs, setup->args, "peer_rank");
    blind_resolve(setup, panel, inputs);
    return 0;
}

static int execute(struct run *run, const json_t *inputs, json_t *outcome, struct error *err)
{
    struct arena *arena = run_arena(run);
    bool ranked = js_true(inputs, "peer_rank");
    size_t members, judges = json_array_size(js_at(inputs, "panel"));
    judges = ranked && judges >= RANK_LEAST_ANSWERS ? judges : 0;
    struct request *requests = answers_requests(arena, inputs, judges, &members);
    for (size_t i = 0; i < judges; i++)
        requests[members + i] = rank_forecast(arena, inputs, requests[i].who, members - 1);
    if (!run_afford(run, requests, members + judges)) {
        manifest_describe_inputs(run, inputs, outcome);
        return 0;
    }

    run_share(run, requests, members, members + judges);
    const struct answers *answers = answers_collect(run, inputs, requests, members);
    if (manifest_report(run, inputs, answers, outcome, err) < 0)
        return -1;
    if (ranked)
        rank_answers(run, inputs, answers, outcome);
    return 0;
}

static const struct param peer_rank = {
    .name = "peer_rank",
    .type = PARAM_BOOLEAN,
    .help = "Have each member rank the others' unnamed answers",
};

const struct op op_panel = {
    .name = "panel",
    .title = "Panel",
    .group = "panels",
    .summary = "Ask a panel, and get each member's answer",
    .description = "Asks several models at once and returns a short capsule of each answer. Use to "
                   "weigh the views yourself; for a verdict use consult.",
    .params = PARAMS(&param_prompt, PANEL_PARAMS, &peer_rank, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &(const struct method){resolve, execute},
};
