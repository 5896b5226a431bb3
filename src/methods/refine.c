/* refine: rounds of answers, each scored by an arbiter who names the gaps for the next. */
#include <string.h>

#include "base/template.h"
#include "engine/budget.h"
#include "methods/arbiter.h"
#include "methods/blind.h"
#include "methods/earlier.h"
#include "methods/manifest.h"
#include "methods/question.h"
#include "methods/synthesis.h"

#define DEFAULT_THRESHOLD 0.85

/* Four good scores can carry the mean over the threshold while the members are flatly opposed. */
#define LEAST_AGREEMENT 0.5

enum {
    DEFAULT_ROUNDS = 3,
    LATER_CALLS = 2 /* the arbiter, and the synthesis */
};

struct refinement {
    struct run *run;
    const json_t *inputs;
    struct answers *answers; /* each member's latest usable one */
    json_t *verdicts;
    int rounds;
    bool converged;
    const char *stop_reason, *summary;
};

static int resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    const char *earlier_id = js_str(setup->args, "continuation_id");
    json_t *earlier = earlier_id ? earlier_load(setup, earlier_id, err) : NULL;
    if ((earlier_id && !earlier) || method_consult.resolve(setup, inputs, err) < 0)
        return -1;
    if (earlier)
        json_array_append(js_at(inputs, "attachments"), earlier);
    js_copy(inputs, setup->args, "dry_run");
    js_set_num(inputs, "threshold", js_num(setup->args, "threshold", DEFAULT_THRESHOLD));
    js_set_int(inputs, "max_rounds", js_int(setup->args, "max_rounds", DEFAULT_ROUNDS));
    return arbiter_resolve(setup, inputs, err);
}

static void add_later_calls(struct arena *arena, const json_t *inputs, struct request *requests,
                            size_t members)
{
    requests[members] = arbiter_forecast(arena, inputs, members);
    requests[members + 1] = synthesis_forecast(arena, inputs, members);
}

/* A dry run is priced at the round limit. A real one starts if its first round fits. */
static bool can_afford(struct run *run, const json_t *inputs, const struct request *first,
                       size_t members)
{
    size_t later_rounds =
        js_true(inputs, "dry_run") ? (size_t)js_int(inputs, "max_rounds", 1) - 1 : 0;
    size_t count = members + LATER_CALLS;
    struct request *expected =
        arena_array(run_arena(run), count + later_rounds * (members + 1), sizeof *expected);
    memcpy(expected, first, count * sizeof *first);
    for (size_t i = 0; i < later_rounds * (members + 1); i++) {
        expected[count] = first[i % (members + 1)];
        expected[count++].reads = members;
    }
    return run_afford(run, expected, count);
}

static struct request next_request(const struct refinement *state, const struct seat *seat,
                                   const struct blind *others, const char *gaps)
{
    struct arena *arena = run_arena(state->run);
    struct request request = question_request(arena, state->inputs, seat->who, ROLE_MEMBER);
    if (answer_is_usable(seat->answer))
        question_quote(arena, &request.prompt, "answer", (const char *[]){"by", "you", NULL},
                       &(struct part){.text = seat->prose,
                                      .label = "its own last answer",
                                      .rank = RANK_ANSWER});
    blind_quote(arena, state->inputs, others, &request.prompt);
    answers_instruct(arena, state->inputs, &request,
                     template_fill(arena, "refine", "round",
                                   arena_printf(arena, "%d", state->rounds + 1), "gaps", gaps,
                                   "stance", seat->who->brief, NULL));
    return request;
}

static void stop(struct refinement *state, const char *reason, const char *summary,
                 bool is_shortfall)
{
    state->stop_reason = reason;
    state->summary = summary;
    if (is_shortfall)
        run_shortfall(state->run, summary);
}

/* A member that fails keeps its last position: dropping a dissenter would pass for agreement. */
static void merge(struct refinement *state, struct answers *next, const struct blind *seen)
{
    struct arena *arena = run_arena(state->run);
    state->rounds++;
    for (size_t i = 0; i < next->count; i++) {
        struct seat *seat = &next->seats[i];
        if (answer_is_usable(seat->answer)) {
            seat->prose = blind_forget(arena, &seen[i], seat->prose, "another adviser");
        } else if (answer_is_usable(state->answers->seats[i].answer)) {
            run_shortfall(
                state->run,
                arena_printf(arena,
                             "%s gave no answer in round %d (%s), so its last one stands. %s",
                             seat->who->slug, state->rounds, status_names[seat->answer->status],
                             seat->answer->error));
            *seat = state->answers->seats[i];
            next->usable++;
        }
    }
    state->answers = next;
}

static void ask_again(struct refinement *state, const char *gaps)
{
    struct run *run = state->run;
    struct arena *arena = run_arena(run);
    size_t members = state->answers->count;
    struct request *requests = arena_array(arena, members + LATER_CALLS, sizeof *requests);
    struct blind *seen = arena_array(arena, members, sizeof *seen);
    uint64_t seed = run_seed(run, arena_printf(arena, "round %d", state->rounds + 1));
    for (size_t i = 0; i < members; i++) {
        seen[i] = blind_shuffle_for(state->inputs, state->answers, seed, &state->answers->seats[i]);
        requests[i] = next_request(state, &state->answers->seats[i], &seen[i], gaps);
    }
    add_later_calls(arena, state->inputs, requests, members);

    const char *reason;
    run_step(run);
    if (!run_can_go_on(run, requests, members, members + LATER_CALLS, &reason)) {
        stop(state, "cap",
             arena_printf(arena, "It stopped unconverged after round %d, because %s", state->rounds,
                          reason),
             true);
        return;
    }
    run_share(run, requests, members, members + LATER_CALLS);
    struct answers *next = answers_collect(run, state->inputs, requests, members);
    bool was_refused = next->seats[0].answer->ending == ENDING_SKIPPED;
    if (next->usable)
        merge(state, next, seen);
    else
        stop(state, was_refused ? "cap" : "no_answers",
             arena_printf(arena, "Nobody answered in round %d, so it stopped unconverged. %s",
                          state->rounds + 1, next->seats[0].answer->error),
             true);
}

static void judge(struct refinement *state, const struct verdict *verdict)
{
    struct arena *arena = run_arena(state->run);
    double threshold = js_num(state->inputs, "threshold", DEFAULT_THRESHOLD);
    const char *scored =
        arena_printf(arena, "in round %d the arbiter scored %g against a threshold of %g",
                     state->rounds, verdict->score, threshold);
    bool passed = verdict->score >= threshold && verdict->agreement >= LEAST_AGREEMENT;
    state->converged = !verdict->fault && passed && answers_models(state->answers) > 1;
    if (verdict->fault)
        stop(state, verdict->was_refused ? "cap" : "arbiter",
             arena_printf(arena,
                          "Round %d has no score, so it stopped unconverged. The arbiter: %s",
                          state->rounds, verdict->fault),
             true);
    else if (passed)
        stop(state, "threshold",
             arena_printf(arena, "%s: %s.", state->converged ? "Converged" : "Stopped", scored),
             false);
    else if (state->rounds >= js_int(state->inputs, "max_rounds", DEFAULT_ROUNDS))
        stop(state, "max_rounds",
             arena_printf(arena, "Not converged at the round limit: %s, and agreement %.2f.",
                          scored, verdict->agreement),
             false);
}

static void deliberate(struct refinement *state, const struct request *synthesis)
{
    struct run *run = state->run;
    while (!state->stop_reason && !run_is_halted(run)) {
        run_step(run);
        struct verdict verdict =
            arbiter_score(run, state->inputs, state->answers, state->rounds, synthesis);
        json_array_append(state->verdicts, verdict.report);
        judge(state, &verdict);
        run_progress(
            run, (size_t)state->rounds, (size_t)js_int(state->inputs, "max_rounds", 0),
            arena_printf(run_arena(run), "Round %d scored %.2f", state->rounds, verdict.score));
        if (!state->stop_reason)
            ask_again(state, verdict.gaps);
    }
}

static void describe(const struct refinement *state, json_t *outcome)
{
    js_set_bool(outcome, "converged", state->converged);
    js_set_str(outcome, "stop_reason", state->stop_reason);
    js_set_int(outcome, "rounds_completed", state->rounds);
    js_set(outcome, "verdicts", json_incref(state->verdicts));
}

static void rename_manifest(json_t *outcome)
{
    js_set(outcome, "final_manifest", json_incref(js_at(outcome, "manifest")));
    json_object_del(outcome, "manifest");
}

static int execute(struct run *run, const json_t *inputs, json_t *outcome, struct error *err)
{
    struct arena *arena = run_arena(run);
    struct refinement state = {
        .run = run, .inputs = inputs, .verdicts = js_own(arena, json_array())};
    js_set_str(outcome, "synthesis", NULL);
    describe(&state, outcome);

    size_t members;
    struct request *requests = answers_requests(arena, inputs, LATER_CALLS, &members);
    add_later_calls(arena, inputs, requests, members);
    if (!can_afford(run, inputs, requests, members)) {
        manifest_describe_inputs(run, inputs, outcome);
        rename_manifest(outcome);
        return 0;
    }
    run_share(run, requests, members, members + LATER_CALLS);
    state.answers = answers_collect(run, inputs, requests, members);
    state.rounds = state.answers->usable > 0;
    if (state.rounds)
        deliberate(&state, &requests[members + 1]);
    describe(&state, outcome);
    int status = manifest_report(run, inputs, state.answers, outcome, err);
    rename_manifest(outcome);
    if (status == 0)
        synthesis_conclude(run, inputs, state.answers, state.summary, outcome);
    return status;
}

static const struct param arbiter = {
    .name = "arbiter",
    .help = "Who scores each round (default: the synthesiser)",
};

static const struct param threshold = {
    .name = "threshold",
    .type = PARAM_NUMBER,
    .max = 1,
    .help = "The score, from 0 to 1, at which to stop (default 0.85)",
};

static const struct param max_rounds = {
    .name = "max_rounds",
    .type = PARAM_INTEGER,
    .min = 1,
    .max = 10,
    .help = "The most rounds (default 3)",
};

static const struct param continuation_id = {
    .name = "continuation_id",
    .help = "An earlier run, whose question and conclusion are brought in",
    .hint = "An earlier run_id to build on",
};

const struct op op_refine = {
    .name = "refine",
    .title = "Refine",
    .group = "panels",
    .summary = "Ask in rounds, until an arbiter is satisfied",
    .description =
        "consult in rounds: an arbiter scores each and names gaps for the next. For a hard "
        "design question that one round left open. Costs about 3x.",
    .params = PARAMS(&param_prompt, PANEL_PARAMS, &arbiter, &param_synthesiser, &param_rubric,
                     &threshold, &max_rounds, &continuation_id, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &(const struct method){resolve, execute},
};
