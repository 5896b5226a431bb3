#include "methods/synthesis.h"

#include <string.h>

#include "base/str.h"
#include "base/template.h"
#include "catalog/brief.h"
#include "catalog/roles.h"
#include "methods/blind.h"
#include "methods/manifest.h"
#include "methods/question.h"

#define ROLE_SYNTHESIS "synthesis"

/* When the user chose nobody, this many of the panel's own models are tried. */
enum {
    MOST_UNCHOSEN = 3
};

/* The prompt ends with the start of the question, which long material has pushed far back. */
enum {
    REMINDER_BYTES = 300
};

int synthesis_resolve(const struct setup *setup, const struct panel *panel, const char *named,
                      const char *rubric, json_t *inputs, struct error *err)
{
    bool chosen;
    const struct panel *writers = roles_synthesisers(setup->catalog, panel, named, &chosen, err);
    const char *guidance =
        writers ? brief_rubric(setup->catalog, rubric ? rubric : "consensus", err) : NULL;
    if (!guidance)
        return -1;
    js_set(inputs, "synthesisers", panel_to_json(writers));
    js_set_bool(inputs, "synthesisers_chosen", chosen);
    js_set_str(inputs, "rubric", str_trim(setup->arena, guidance));

    blind_resolve(setup, panel, inputs);
    return 0;
}

static const char *instructions(struct arena *arena, const json_t *inputs, size_t answers,
                                size_t models, const char *label)
{
    const char *situation = answers == 1  ? "synthesis-one"
                            : models == 1 ? "synthesis-one-model"
                                          : "synthesis-many";
    return template_fill(
        arena, "synthesis", "situation",
        template_fill(arena, situation, "count", arena_printf(arena, "%zu", answers), NULL),
        "label", label, "rubric", js_str(inputs, "rubric"), "question",
        str_excerpt(arena, js_str_or(inputs, "prompt", ""), REMINDER_BYTES), NULL);
}

struct request synthesis_forecast(struct arena *arena, const json_t *inputs, size_t answers)
{
    const struct panellist *who = panellist_from_json(arena, js_at(inputs, "synthesisers.0"));
    struct request request = question_request(arena, inputs, who, ROLE_SYNTHESIS);
    prompt_add(arena, &request.prompt, instructions(arena, inputs, answers, answers, ""));
    request.reads = answers;
    return request;
}

struct panel *synthesis_writers(struct arena *arena, const json_t *inputs,
                                const struct answers *answers)
{
    struct panel *writers = panel_from_json(arena, js_at(inputs, "synthesisers"));
    if (js_true(inputs, "synthesisers_chosen"))
        return writers;
    size_t kept = 0;
    for (size_t i = 0; i < writers->count && kept < MOST_UNCHOSEN; i++)
        if (answers_include(answers, writers->members[i]))
            writers->members[kept++] = writers->members[i];
    writers->count = kept;
    return writers;
}

void synthesis_present(struct arena *arena, const json_t *inputs, const struct answers *answers,
                       const char *body, json_t *outcome)
{
    const char *shortfall = manifest_shortfall(arena, answers);
    const char *lead = arena_printf(arena, "%s %s", shortfall ? shortfall : "",
                                    manifest_notice(arena, answers, js_at(inputs, "left_out")));
    js_set_str(outcome, "synthesis",
               str_trim(arena, arena_printf(arena, "%s\n\n%s", str_trim(arena, lead), body)));
}

/* What the reader should know of how the verdict itself came about, as a closing paragraph. */
static const char *caveats(struct arena *arena, struct answer *const *tries, size_t written)
{
    const struct answer *answer = tries[written];
    struct buf text = {0};
    if (answer->status == STATUS_TRUNCATED)
        buf_puts(&text, " This synthesis was cut off at the output limit.");
    if (answer->error)
        buf_printf(&text, " %s", answer->error);
    if (answer->trimmed)
        buf_puts(&text, " What the synthesiser read was trimmed to fit.");
    if (written)
        buf_printf(&text, " It was written by %s, as a fallback.", answer->request->slug);
    const char *sentences = buf_finish(&text, arena);
    return *sentences ? arena_printf(arena, "\n\n*%s*", sentences + 1) : "";
}

static const char *causes(struct arena *arena, struct answer *const *tries, size_t count)
{
    struct buf text = {0};
    for (size_t i = 0; i < count; i++)
        if (tries[i] && tries[i]->error)
            buf_printf(&text, " %s: %s", tries[i]->request->slug, tries[i]->error);
    return buf_finish(&text, arena);
}

int synthesis_write(struct run *run, const json_t *inputs, const struct answers *answers,
                    json_t *outcome, struct error *err)
{
    struct arena *arena = run_arena(run);
    struct blind blind = blind_shuffle(inputs, answers, run_seed(run, ROLE_SYNTHESIS));
    const struct panel *writers = synthesis_writers(arena, inputs, answers);
    if (!writers->count)
        return fail_with(err, ERROR_UPSTREAM, "There is no synthesis: name a synthesiser.");

    struct request *requests = arena_array(arena, writers->count, sizeof *requests);
    struct request common = question_request(arena, inputs, writers->members[0], ROLE_SYNTHESIS);
    common.trim_to_afford = true;
    blind_quote(arena, inputs, &blind, &common.prompt);
    prompt_add(arena, &common.prompt,
               instructions(arena, inputs, blind.count, answers_models(answers),
                            blind_label(arena, &blind, 0)));
    for (size_t i = 0; i < writers->count; i++) {
        requests[i] = common;
        requests[i].who = writers->members[i];
        requests[i].slug = writers->members[i]->slug;
    }

    struct answer *tries[PANEL_LIMIT];
    size_t written = run_ask_first(run, requests, writers->count, tries);
    if (written == writers->count)
        return fail_with(err, ERROR_UPSTREAM, "There is no synthesis.%s",
                         causes(arena, tries, written));

    const struct answer *verdict = tries[written];
    const char *body = str_trim(arena, blind_restore(arena, &blind, verdict->text));
    synthesis_present(arena, inputs, answers,
                      arena_printf(arena, "%s%s", body, caveats(arena, tries, written)), outcome);
    js_set_str(outcome, "synthesiser", verdict->request->who->name);
    js_set_str(outcome, "synthesiser_model_id", verdict->request->who->id);
    if (verdict->trimmed)
        js_set(outcome, "synthesis_trimmed", json_incref(verdict->trimmed));
    return 0;
}

static const char *only_answer(struct arena *arena, const struct answers *answers)
{
    const struct seat *seat = answers->seats;
    while (!answer_is_usable(seat->answer))
        seat++;
    return answers_whole_text(arena, seat);
}

void synthesis_conclude(struct run *run, const json_t *inputs, const struct answers *answers,
                        const char *preface, json_t *outcome)
{
    struct arena *arena = run_arena(run);
    struct error err;
    run_step(run);
    /* A synthesis of one answer would cost money only to make it look like more. */
    if (answers->usable == 1)
        synthesis_present(arena, inputs, answers, only_answer(arena, answers), outcome);
    else if (synthesis_write(run, inputs, answers, outcome, &err) < 0)
        run_shortfall(
            run,
            arena_printf(
                arena,
                "%s The answers are kept: resume the run, or call synthesise with another model.",
                err.message));

    const char *text = js_str(outcome, "synthesis");
    if (!text || !preface)
        return;
    /* A shortfall is the first thing said, so the preface goes after that paragraph. */
    const char *gap = answers->usable < answers->count ? strstr(text, "\n\n") : NULL;
    size_t lead = gap ? (size_t)(gap - text) + 2 : 0;
    js_set_str(outcome, "synthesis",
               arena_printf(arena, "%.*s%s\n\n%s", (int)lead, text, preface, text + lead));
}
