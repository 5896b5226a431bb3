/* Delphi: a blind round, a list of claims, rounds of stances on them, and a conclusion. */
#include "methods/delphi/delphi.h"
#include "base/str.h"
#include "engine/budget.h"
#include "methods/delphi/allowance.h"
#include "methods/delphi/experts.h"
#include "methods/delphi/inputs.h"
#include "methods/delphi/outcome.h"
#include "methods/delphi/preset.h"
#include "methods/delphi/reading.h"
#include "methods/manifest.h"
#include "methods/synthesis.h"

static size_t max_rounds(const struct study *study)
{
    return (size_t)js_int(study->inputs, "max_rounds", 1);
}

static void announce_round(const struct study *study, const char *what)
{
    size_t done = json_array_size(study->rounds), most = max_rounds(study);
    run_progress(study->run, done, most,
                 arena_printf(study->arena, "Round %zu of at most %zu: %s", done + 1, most, what));
}

static bool goes_on(struct study *study)
{
    if (run_is_halted(study->run))
        study->stopped = STOPPED_HALTED;
    return !study->stopped;
}

static const char *cause_of(const struct answer *answer)
{
    if (!answer_is_usable(answer))
        return answer->error ? answer->error : "It gave no reply.";
    return answer->status == STATUS_TRUNCATED
               ? "Its reply was cut off at the output limit, which max_output_tokens sets."
               : "Its reply was not in the form asked for.";
}

static struct plan plan_for(struct arena *arena, struct request request,
                            const struct panellist *who)
{
    struct plan plan = requests_begin(arena, 1);
    request.who = who;
    request.slug = who->slug;
    plan.requests[0] = request;
    return plan;
}

static void design_experts(struct study *study, json_t *outcome)
{
    struct arena *arena = study->arena;
    struct request request = requests_design(arena, study->inputs);
    struct plan plan = plan_for(arena, request, request.who);
    requests_expect_stances(arena, study->inputs, NULL, &plan);
    requests_expect_synthesis(arena, study->inputs, &plan);
    if (!allowance_admit(study, &plan))
        return;
    const struct reading *design = allowance_ask(study, plan.requests, 1, experts_fit);
    run_step(study->run);

    struct panel *panel = panel_from_json(arena, js_at(study->inputs, "panel"));
    js_set(outcome, "experts", experts_apply(arena, panel, design->object));
    experts_assign(arena, panel, js_str(study->inputs, "expertise"), true);
    js_set(study->inputs, "panel", panel_to_json(panel));
    if (!design->object)
        study_fall_short(study, arena_printf(arena,
                                             "No experts were designed, so the members took "
                                             "stock roles. %s: %s",
                                             request.slug, cause_of(design->answer)));
}

static void hold_blind_round(struct study *study)
{
    struct plan plan =
        requests_plan(study->arena, study->inputs, max_rounds(study) > 1 ? 2 : 1, false);
    if (!allowance_bound_tokens(study->inputs, study->tokens, &plan)) {
        allowance_stop_for_tokens(study);
        return;
    }
    announce_round(study, "answering blind");
    run_share(study->run, plan.requests, plan.now, plan.count);
    const struct answers *answers =
        answers_collect(study->run, study->inputs, plan.requests, plan.now);
    for (size_t i = 0; i < answers->count; i++)
        allowance_count(study, answers->seats[i].answer);
    study->tally.answers = answers;
    study_add_round(study, NULL);
    if (answers->usable < 2)
        study->stopped = STOPPED_ONE_ANSWER;
    else if (max_rounds(study) < 2)
        study->stopped = STOPPED_MAX_ROUNDS;
}

static void list_claims(struct study *study)
{
    struct arena *arena = study->arena;
    struct tally *tally = &study->tally;
    run_step(study->run);
    struct blind shown = blind_shuffle(study->inputs, requests_dossiers(arena, tally),
                                       run_seed(study->run, "claims"));
    struct request request = requests_claims(arena, study->inputs, &shown);
    const struct panel *listers = synthesis_writers(arena, study->inputs, study->tally.answers);
    const char *causes = "";
    for (size_t i = 0; i < listers->count; i++) {
        struct plan plan = plan_for(arena, request, listers->members[i]);
        requests_expect_stances(arena, study->inputs, tally->answers, &plan);
        requests_expect_synthesis(arena, study->inputs, &plan);
        if (!goes_on(study) || !allowance_admit(study, &plan))
            return;
        const struct reading *list = allowance_ask(study, plan.requests, 1, reading_has_claims);
        if (list->object) {
            const char *checked = js_str(study->inputs, "claim");
            if (checked)
                tally->claims[tally->claim_count++] = str_excerpt(arena, checked, CLAIM_BYTES);
            reading_take_claims(arena, tally, list->object, &shown);
            return;
        }
        causes =
            arena_printf(arena, "%s %s: %s", causes, plan.requests->slug, cause_of(list->answer));
    }
    study->stopped = STOPPED_NO_CLAIMS;
    study_fall_short(study, arena_printf(arena,
                                         "The claims could not be listed, so these are only the "
                                         "first answers.%s Name another administrator.",
                                         causes));
}

/* Who is asked in a round of stances, and what each is shown. */
struct round {
    size_t number;
    struct plan plan;
    size_t seats[PANEL_LIMIT];
    struct blind shown[PANEL_LIMIT];
};

static struct round *prepare_round(const struct study *study)
{
    struct arena *arena = study->arena;
    const struct answers *dossiers = requests_dossiers(arena, &study->tally);
    struct round *round = arena_alloc(arena, sizeof *round);
    round->number = json_array_size(study->rounds) + 1;
    round->plan = requests_begin(arena, dossiers->usable);
    uint64_t seed = run_seed(study->run, arena_printf(arena, "round %zu", round->number));
    for (size_t seat = 0, i = 0; seat < dossiers->count; seat++) {
        if (!answer_is_usable(dossiers->seats[seat].answer))
            continue;
        round->seats[i] = seat;
        round->shown[i] = blind_shuffle_for(study->inputs, dossiers, seed, &dossiers->seats[seat]);
        round->plan.requests[i] = requests_stances(arena, study->inputs, &study->tally, seat,
                                                   &round->shown[i], round->number);
        i++;
    }
    /* The conclusion will read what is known already, and what this round adds. */
    struct blind all = blind_shuffle(study->inputs, dossiers, seed);
    struct request *conclusion = &round->plan.requests[round->plan.count++];
    *conclusion = requests_synthesis(arena, study->inputs, &study->tally, &all, "");
    conclusion->reads = 1;
    return round;
}

/* To reject a claim under check settles it. To reject one answer is not to agree on another. */
static enum stopped judge_agreement(const struct study *study)
{
    const struct tally *tally = &study->tally;
    if (tally_models(tally) < 2)
        return STOPPED_ONE_MODEL;
    bool rejected = tally_count(tally, 0, STANCE_DISAGREE) > tally_count(tally, 0, STANCE_AGREE);
    return rejected && !js_str(study->inputs, "claim") ? STOPPED_REJECTED : STOPPED_THRESHOLD;
}

static enum stopped judge_round(const struct study *study, bool moved)
{
    const struct tally *tally = &study->tally;
    double threshold = js_num(study->inputs, "threshold", 1);
    if (tally_reaches(tally, tally->answers->count, threshold))
        return judge_agreement(study);
    /* Those who never answered are not asked again, so another round could add nothing. */
    if (tally_reaches(tally, tally->answers->usable, threshold))
        return STOPPED_MISSING_MEMBERS;
    return moved ? STOPPED_NOT : STOPPED_NO_CHANGE;
}

/* A round in which nobody can be read leaves the count of the one before it standing. */
static void count_round(struct study *study, const struct round *round,
                        const struct reading *readings)
{
    struct arena *arena = study->arena;
    struct tally *next = arena_alloc(arena, sizeof *next);
    *next = study->tally;
    json_t *changes = js_own(arena, json_array());
    bool moved = false;
    const char *unread = "";
    for (size_t i = 0; i < round->plan.now; i++) {
        size_t seat = round->seats[i];
        moved |=
            reading_take_ballot(arena, next, seat, readings[i].object, &round->shown[i], changes);
        if (!next->ballots[seat].is_read)
            unread = arena_printf(arena, "%s %s: %s", unread, round->plan.requests[i].slug,
                                  cause_of(readings[i].answer));
    }
    if (tally_voters(next)) {
        study->tally = *next;
        study_add_round(study, changes);
    }
    study->stopped = tally_voters(next) ? judge_round(study, moved) : STOPPED_NO_STANCES;
    if (!study->stopped && round->number == max_rounds(study))
        study->stopped = STOPPED_MAX_ROUNDS;
    if (*unread)
        study_fall_short(study, arena_printf(arena, "In round %zu, %zu of %zu took a stance.%s",
                                             round->number, tally_voters(next),
                                             next->answers->count, unread));
}

static void hold_stance_round(struct study *study)
{
    run_step(study->run);
    struct round *round = prepare_round(study);
    if (!allowance_admit(study, &round->plan))
        return;
    announce_round(study, "taking stances");
    const struct reading *readings =
        allowance_ask(study, round->plan.requests, round->plan.now, reading_has_stances);
    if (goes_on(study))
        count_round(study, round, readings);
}

static const char *finished_prose(struct arena *arena, const struct answer *answer,
                                  const struct blind *shown)
{
    const char *cut = answer->status == STATUS_TRUNCATED
                          ? "\n\n*This conclusion was cut off at the output limit.*"
                          : "";
    return arena_printf(arena, "%s%s", blind_restore(arena, shown, answer->text), cut);
}

/* NULL if nobody writes one: the count stands without it. */
static const char *conclude(struct study *study, json_t *outcome)
{
    struct arena *arena = study->arena;
    run_step(study->run);
    struct blind shown = blind_shuffle(study->inputs, requests_dossiers(arena, &study->tally),
                                       run_seed(study->run, "synthesis"));
    struct request request =
        requests_synthesis(arena, study->inputs, &study->tally, &shown, study_summary(study));
    const struct panel *writers = synthesis_writers(arena, study->inputs, study->tally.answers);
    const char *cause = "";
    for (size_t i = 0; i < writers->count && !run_is_halted(study->run); i++) {
        struct plan plan = plan_for(arena, request, writers->members[i]);
        if (!allowance_bound_tokens(study->inputs, study->tokens, &plan)) {
            cause = "It would not fit in max_tokens.";
            break;
        }
        const struct answer *answer = run_ask_all(study->run, plan.requests, 1)[0];
        allowance_count(study, answer);
        if (answer_is_usable(answer)) {
            js_set_str(outcome, "synthesiser", writers->members[i]->name);
            return finished_prose(arena, answer, &shown);
        }
        cause = arena_printf(arena, "%s: %s", plan.requests->slug, cause_of(answer));
    }
    study_fall_short(study, arena_printf(arena, "No conclusion was written. %s", cause));
    return NULL;
}

static bool can_start(struct study *study)
{
    int64_t rounds = preset_typical_rounds((int64_t)max_rounds(study));
    struct plan plan = requests_plan(study->arena, study->inputs, rounds, true);
    bool fits = allowance_bound_tokens(study->inputs, 0, &plan);
    if (!run_afford(study->run, plan.requests, plan.count))
        return false;
    if (!fits)
        allowance_stop_for_tokens(study);
    return fits;
}

static int execute(struct run *run, const json_t *inputs, json_t *outcome, struct error *err)
{
    struct arena *arena = run_arena(run);
    struct study *study = arena_alloc(arena, sizeof *study);
    study->run = run;
    study->arena = arena;
    study->inputs = js_own(arena, json_copy((json_t *)inputs));
    study->rounds = js_own(arena, json_array());
    study->shortfall = "";
    study_begin_outcome(study, outcome);

    bool starts = can_start(study);
    if (starts && js_true(inputs, "auto_expertise"))
        design_experts(study, outcome);
    if (starts && goes_on(study))
        hold_blind_round(study);
    if (!study->tally.answers) {
        js_set_str(outcome, "stop_reason", study_stop_name(study));
        manifest_describe_inputs(run, inputs, outcome);
        return 0;
    }
    if (manifest_report(run, inputs, study->tally.answers, outcome, err) < 0)
        return -1;

    if (goes_on(study))
        list_claims(study);
    while (goes_on(study))
        hold_stance_round(study);
    bool concludes = tally_voters(&study->tally) && !run_is_halted(run);
    study_finish_outcome(study, concludes ? conclude(study, outcome) : NULL, outcome);
    return 0;
}

const struct method method_delphi = {delphi_resolve, execute};
