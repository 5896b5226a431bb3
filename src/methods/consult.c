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

static const char *only_answer(struct arena *arena, const struct answers *answers)
{
    const struct seat *seat = answers->seats;
    while (!answer_is_usable(seat->answer))
        seat++;
    return answers_whole_text(arena, seat);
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

    /* A synthesis of one answer would cost money only to make it look like more. */
    if (answers->usable == 1) {
        synthesis_present(arena, inputs, answers, only_answer(arena, answers), outcome);
        return 0;
    }
    run_step(run);
    if (synthesis_write(run, inputs, answers, outcome, err) < 0)
        run_shortfall(run, arena_printf(arena,
                                        "%s The answers are kept: resume the run, or call "
                                        "synthesise with another model.",
                                        err->message));
    return 0;
}

const struct method method_consult = {resolve, execute};
