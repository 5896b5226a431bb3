#include "methods/arbiter.h"

#include <math.h>

#include "base/str.h"
#include "base/template.h"
#include "engine/budget.h"
#include "methods/blind.h"
#include "methods/question.h"
#include "methods/structured.h"

#define ROLE_ARBITER "arbiter"

enum {
    MOST_GAPS = 5,
    GAP_BYTES = 400,
    REASONING_BYTES = 600
};

static const char *const dimensions[] = {"coverage", "agreement", "depth", "calibration",
                                         "actionability"};

int arbiter_resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    const char *named = js_str(setup->args, "arbiter");
    if (!named) {
        js_set(inputs, "arbiters", json_incref(js_at(inputs, "synthesisers")));
        return 0;
    }
    struct panellist *who = panellist_resolve(setup->catalog, named, err);
    if (!who) {
        error_prefix(err, "The arbiter cannot be used. ");
        return -1;
    }
    js_set(inputs, "arbiters", json_pack("[o]", panellist_to_json(who)));
    js_set_bool(inputs, "arbiter_chosen", true);
    return 0;
}

struct request arbiter_forecast(struct arena *arena, const json_t *inputs, size_t answers)
{
    const struct panellist *who = panellist_from_json(arena, js_at(inputs, "arbiters.0"));
    struct request request = question_request(arena, inputs, who, ROLE_ARBITER);
    prompt_add(arena, &request.prompt, template_fill(arena, "arbiter", NULL));
    request.reads = answers;
    return request;
}

/* Left to choose, consult takes the strongest model that has answered. */
static const struct panellist *choose(struct arena *arena, const json_t *inputs,
                                      const struct answers *answers)
{
    const struct panel *candidates = panel_from_json(arena, js_at(inputs, "arbiters"));
    bool chosen = js_true(inputs, "arbiter_chosen") || js_true(inputs, "synthesisers_chosen");
    for (size_t i = 0; !chosen && i < candidates->count; i++)
        if (answers_include(answers, candidates->members[i]))
            return candidates->members[i];
    return panellist_from_json(arena, js_at(inputs, "arbiters.0"));
}

/* Negative if it is missing or out of every usual range. */
static double raw_score(const json_t *object, const char *dimension)
{
    const json_t *scores = js_at(object, dimension) ? object : js_at(object, "scores");
    double score = js_num(scores, dimension, -1);
    str_to_number(js_str(scores, dimension), &score);
    return score <= 100 ? score : -1;
}

static bool has_scores(const json_t *object)
{
    for (size_t i = 0; i < COUNT(dimensions); i++)
        if (raw_score(object, dimensions[i]) < 0)
            return false;
    return true;
}

/* A model that scores out of 10 or 100 does so throughout. */
static void take_scores(struct verdict *verdict, const json_t *object)
{
    double highest = 0, sum = 0;
    for (size_t i = 0; i < COUNT(dimensions); i++)
        highest = fmax(highest, raw_score(object, dimensions[i]));
    double scale = highest > 10 ? 100 : highest > 1 ? 10 : 1;

    json_t *scores = json_object();
    for (size_t i = 0; i < COUNT(dimensions); i++) {
        sum += raw_score(object, dimensions[i]) / scale;
        js_set_num(scores, dimensions[i], raw_score(object, dimensions[i]) / scale);
    }
    size_t count = COUNT(dimensions);
    verdict->score = round(sum / (double)count * 1000) / 1000;
    verdict->agreement = js_num(scores, "agreement", 0);
    js_set_num(verdict->report, "score", verdict->score);
    js_set(verdict->report, "scores", scores);
}

static void take_gaps(struct arena *arena, struct verdict *verdict, const json_t *object,
                      const struct blind *blind)
{
    struct buf list = {0};
    json_t *gaps = js_set(verdict->report, "gaps", json_array());
    for (const char **gap = js_names(arena, js_at(object, "gaps"));
         *gap && json_array_size(gaps) < MOST_GAPS; gap++) {
        const char *text = str_excerpt(arena, *gap, GAP_BYTES);
        if (str_blank(text) || str_eq(text, "..."))
            continue;
        js_push(gaps, js_text(blind_restore(arena, blind, text)));
        buf_separate(&list, "\n");
        buf_printf(&list, "- %s", blind_forget(arena, blind, text, "another adviser"));
    }
    verdict->gaps =
        list.length ? buf_finish(&list, arena) : "- It named none, but was not yet satisfied.";
    const char *reasoning = str_excerpt(arena, js_str_or(object, "reasoning", ""), REASONING_BYTES);
    js_set_str(verdict->report, "reasoning", blind_restore(arena, blind, reasoning));
}

struct verdict arbiter_score(struct run *run, const json_t *inputs, const struct answers *answers,
                             int round, const struct request *synthesis)
{
    struct arena *arena = run_arena(run);
    struct blind blind =
        blind_shuffle(inputs, answers, run_seed(run, arena_printf(arena, "arbiter %d", round)));
    struct request *requests = arena_array(arena, 2, sizeof *requests);
    requests[0] = question_request(arena, inputs, choose(arena, inputs, answers), ROLE_ARBITER);
    requests[0].trim_to_afford = true;
    blind_quote(arena, inputs, &blind, &requests[0].prompt);
    prompt_add(arena, &requests[0].prompt, template_fill(arena, "arbiter", NULL));
    requests[1] = *synthesis;
    run_share(run, requests, 1, 2);
    const struct reading *reading = structured_ask(run, requests, 1, has_scores);

    struct verdict verdict = {.report =
                                  js_own(arena, json_pack("{sisn}", "round", round, "score"))};
    js_set_str(verdict.report, "arbiter", requests[0].who->name);
    if (reading->answer->trimmed) {
        js_set(verdict.report, "trimmed", json_incref(reading->answer->trimmed));
        run_shortfall(
            run, arena_printf(arena,
                              "In round %d the arbiter read only part of the material and answers.",
                              round));
    }
    if (reading->object) {
        take_scores(&verdict, reading->object);
        take_gaps(arena, &verdict, reading->object, &blind);
        return verdict;
    }
    verdict.was_refused = reading->answer->ending == ENDING_SKIPPED;
    verdict.fault = answer_is_usable(reading->answer)
                        ? "Its reply could not be read as five scores. Choose a stronger arbiter."
                        : reading->answer->error;
    js_set_str(verdict.report, "error", verdict.fault);
    return verdict;
}
