#include "methods/delphi/outcome.h"

#include <math.h>

#include "base/str.h"
#include "methods/delphi/document.h"
#include "methods/delphi/reading.h"
#include "methods/manifest.h"

enum {
    POSITION_BYTES = 160,
    TITLE_BYTES = 100,
    MOST_SOURCES = 20
};

static const struct {
    const char *name, *sentence;
} stops[] = {
    [STOPPED_NOT] = {NULL, ""},
    [STOPPED_THRESHOLD] = {"threshold", "The panel converged."},
    [STOPPED_NO_CHANGE] = {"no_change", "No consensus: the last round changed nobody's mind."},
    [STOPPED_MAX_ROUNDS] = {"max_rounds", "No consensus: the round limit was reached."},
    [STOPPED_REJECTED] = {"rejected", "No consensus was counted: the members reject the answer "
                                      "put to them, and may not share another."},
    [STOPPED_ONE_MODEL] = {"one_model", "No consensus: every stance is one model's."},
    [STOPPED_MISSING_MEMBERS] = {"missing_members",
                                 "No consensus: those who answered agree, but they are too few."},
    [STOPPED_ONE_ANSWER] = {"one_answer", "No consensus: there was nobody to deliberate with."},
    [STOPPED_COST_CAP] = {"cost_cap", "No consensus: the cost cap stopped the run."},
    [STOPPED_MAX_TOKENS] = {"max_tokens", "No consensus: the token limit stopped the run."},
    [STOPPED_NO_CLAIMS] = {"no_claims", "No consensus: there were no claims to take a stance on."},
    [STOPPED_NO_STANCES] = {"no_stances", "No consensus: a round gave no readable stance."},
    [STOPPED_HALTED] = {"halted", "No consensus: the run was cut short."},
};

/* Downwards, so that a figure never seems to reach a threshold that it missed. */
static double hundredths(double share)
{
    return floor(share * 100 + 1e-9) / 100;
}

static double agreement(const struct study *study)
{
    return hundredths(tally_agreement(&study->tally, study->tally.answers->count));
}

void study_begin_outcome(const struct study *study, json_t *outcome)
{
    if (js_str(study->inputs, "claim"))
        js_set_str(outcome, "verdict", NULL);
    js_set_str(outcome, "synthesis", NULL);
    js_set_bool(outcome, "converged", false);
    js_set_num(outcome, "agreement", 0);
    js_set_str(outcome, "stop_reason", NULL);
    js_set(outcome, "claims", json_array());
    js_set_str(outcome, "control_drift", NULL);
    js_set_bool(outcome, "grounded", false);
    js_set(outcome, "sources", json_array());
    js_set(outcome, "rounds", json_incref(study->rounds));
    js_copy(outcome, study->inputs, "preset");
    js_copy(outcome, study->inputs, "format");
}

void study_fall_short(struct study *study, const char *reason)
{
    run_shortfall(study->run, reason);
    study->shortfall = arena_printf(study->arena, "%s %s", study->shortfall, reason);
}

void study_add_round(struct study *study, json_t *changes)
{
    const struct tally *tally = &study->tally;
    json_t *round = js_push(study->rounds, json_object());
    js_set_int(round, "round", (int64_t)json_array_size(study->rounds));
    js_set(round, "agreement", changes ? json_real(agreement(study)) : json_null());
    json_t *positions = js_set(round, "positions", json_object());
    for (size_t i = 0; i < tally->answers->count; i++) {
        const struct seat *seat = &tally->answers->seats[i];
        const struct ballot *ballot = &tally->ballots[i];
        const char *text = !changes ? seat->prose : ballot->is_read ? ballot->position : NULL;
        js_set_str(positions, seat->who->slug, remark_of(study->arena, text, POSITION_BYTES));
    }
    js_set(round, "changes", changes ? json_incref(changes) : json_array());
}

const char *study_stop_name(const struct study *study)
{
    return stops[study->stopped].name;
}

const char *study_summary(const struct study *study)
{
    const struct tally *tally = &study->tally;
    struct buf text = {0};
    if (js_str(study->inputs, "claim") && tally_voters(tally))
        buf_printf(&text, "Verdict: %s. ", tally_verdict(tally));
    buf_puts(&text, stops[study->stopped].sentence);
    if (tally_voters(tally))
        buf_printf(&text,
                   " Agreement is %.0f%% after %zu rounds, against a threshold of %g%%, counted "
                   "from the stances of %zu of %zu members.",
                   agreement(study) * 100, json_array_size(study->rounds),
                   js_num(study->inputs, "threshold", 0) * 100, tally_voters(tally),
                   tally->answers->count);
    else
        buf_puts(&text, " Agreement was not measured.");
    return buf_finish(&text, study->arena);
}

/* With `dissent`, this leaves only the members that support the claim. */
static void add_abstentions(json_t *claim, const struct tally *tally, size_t index)
{
    json_t *abstained = json_object();
    for (size_t i = 0; i < tally->answers->count; i++) {
        const struct view *view = &tally->ballots[i].views[index];
        if (!view->counts || view->held == STANCE_UNSURE)
            js_set_str(abstained, tally->answers->seats[i].who->slug,
                       stance_names[view->counts ? STANCE_UNSURE : STANCE_NONE]);
    }
    if (json_object_size(abstained))
        json_object_set(claim, "abstained", abstained);
    json_decref(abstained);
}

static void add_claim(json_t *claims, const struct tally *tally, size_t index)
{
    json_t *claim = js_push(claims, json_object());
    js_set_str(claim, "text", tally->claims[index]);
    js_set_str(claim, "strength", tally_strength(tally, index));
    js_set_int(claim, "support", (int64_t)tally_count(tally, index, STANCE_AGREE));
    js_set_int(claim, "against", (int64_t)tally_count(tally, index, STANCE_DISAGREE));
    js_set_int(claim, "of", (int64_t)tally->answers->count);
    json_t *dissent = js_set(claim, "dissent", json_array());
    for (size_t i = 0; i < tally->answers->count; i++) {
        const struct view *view = &tally->ballots[i].views[index];
        if (view->held != STANCE_DISAGREE && view->held != STANCE_PARTLY)
            continue;
        json_t *entry = js_push(dissent, json_object());
        js_set_str(entry, "member", tally->answers->seats[i].who->slug);
        js_set_str(entry, "stance", stance_names[view->held]);
        js_set_str(entry, "reason", view->reason);
    }
    add_abstentions(claim, tally, index);
    js_set_bool(claim, "flagged", tally_is_flagged(tally, index));
}

static void add_sources(const struct study *study, json_t *sources)
{
    const struct answers *answers = study->tally.answers;
    json_t *seen = js_own(study->arena, json_object());
    for (const struct seat *seat = answers->seats; seat < answers->seats + answers->count; seat++)
        js_each (source, answer_is_usable(seat->answer) ? seat->answer->sources : NULL) {
            const char *url = js_str(source, "url");
            if (str_blank(url))
                continue;
            json_t *entry = json_object_get(seen, url);
            if (!entry && json_array_size(sources) < MOST_SOURCES) {
                entry = js_set(seen, url, json_incref(js_push(sources, json_object())));
                js_set_str(entry, "url", url);
                js_set_str(entry, "title",
                           remark_of(study->arena, js_str(source, "title"), TITLE_BYTES));
                js_set(entry, "cited_by", json_array());
            }
            if (entry)
                js_push(js_at(entry, "cited_by"), js_text(seat->who->slug));
        }
}

/* Sets `sources`, `grounded` and `cannot_search`, and gives what the reader must know of them. */
static const char *describe_grounding(const struct study *study, json_t *outcome)
{
    struct arena *arena = study->arena;
    const struct answers *answers = study->tally.answers;
    add_sources(study, js_at(outcome, "sources"));
    js_set_bool(outcome, "grounded", js_at(outcome, "sources.0"));
    if (!js_true(study->inputs, "grounding"))
        return "";
    json_t *unable = js_set(outcome, "cannot_search", json_array());
    for (const struct seat *seat = answers->seats; seat < answers->seats + answers->count; seat++)
        if (answer_is_usable(seat->answer) ? !seat->answer->could_search : !seat->who->searches)
            js_push(unable, js_text(seat->who->slug));
    struct buf text = {0};
    if (!js_true(outcome, "grounded"))
        buf_puts(&text, " This is not grounded: no source came back.");
    if (json_array_size(unable))
        buf_printf(&text, " Could not search the web: %s.",
                   str_join(arena, js_names(arena, unable), ", "));
    return buf_finish(&text, arena);
}

static void add_counts(const struct study *study, json_t *outcome)
{
    const struct tally *tally = &study->tally;
    if (js_str(study->inputs, "claim") && tally_voters(tally))
        js_set_str(outcome, "verdict", tally_verdict(tally));
    js_set_bool(outcome, "converged", study->stopped == STOPPED_THRESHOLD);
    js_set_num(outcome, "agreement", agreement(study));
    js_set_str(outcome, "stop_reason", study_stop_name(study));
    for (size_t i = 0; tally_voters(tally) && i < tally->claim_count; i++)
        add_claim(js_at(outcome, "claims"), tally, i);

    double drift;
    const struct panellist *control = tally_drift(tally, &drift);
    if (control) {
        js_set_num(outcome, "control_drift", hundredths(drift));
        js_set_str(outcome, "control", control->slug);
    }
    if (js_at(study->inputs, "max_tokens"))
        js_set_int(outcome, "tokens_used", study->tokens);
}

void study_finish_outcome(const struct study *study, const char *prose, json_t *outcome)
{
    struct arena *arena = study->arena;
    const struct answers *answers = study->tally.answers;
    add_counts(study, outcome);
    const char *grounding = describe_grounding(study, outcome);
    const char *notice =
        str_trim(arena, arena_printf(arena, "%s%s", js_str_or(outcome, "notice", ""), grounding));
    js_set_optional(outcome, "notice", *notice ? notice : NULL);

    const char *missing = manifest_shortfall(arena, answers);
    const char *lead = arena_printf(arena, "%s%s\n\n**%s** %s", missing ? missing : "",
                                    study->shortfall, study_summary(study), notice);
    js_set_str(outcome, "synthesis",
               document_write(arena, str_trim(arena, lead), prose, answers, outcome));
}
