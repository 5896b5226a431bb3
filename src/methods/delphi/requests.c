#include "methods/delphi/requests.h"

#include "base/str.h"
#include "base/template.h"
#include "methods/question.h"

enum {
    SOURCES_SHOWN = 5,
    URL_BYTES = 200
};

static const char *number(struct arena *arena, size_t value)
{
    return arena_printf(arena, "%zu", value);
}

static struct request to_administrator(struct arena *arena, const json_t *inputs, const char *role)
{
    const struct panellist *who = panellist_from_json(arena, js_at(inputs, "synthesisers.0"));
    return question_request(arena, inputs, who, role);
}

struct request requests_design(struct arena *arena, const json_t *inputs)
{
    struct request request = to_administrator(arena, inputs, "experts");
    const char *count = number(arena, json_array_size(js_at(inputs, "panel")));
    prompt_add(arena, &request.prompt,
               template_fill(arena, "delphi-experts", "count", count, NULL));
    if (js_str(inputs, "expertise"))
        prompt_add(arena, &request.prompt,
                   arena_printf(arena, "\n\nTheir field: %s.", js_str(inputs, "expertise")));
    return request;
}

static const char *dossier(struct arena *arena, const struct tally *tally, size_t seat)
{
    const struct ballot *ballot = &tally->ballots[seat];
    struct buf text = {0};
    buf_puts(&text, tally->answers->seats[seat].prose);
    js_each (source, tally->answers->seats[seat].answer->sources)
        if (source_index < SOURCES_SHOWN)
            buf_printf(&text, "\nSource: %s",
                       str_excerpt(arena, js_str_or(source, "url", ""), URL_BYTES));
    if (ballot->position)
        buf_printf(&text, "\n\nLatest position: %s", ballot->position);
    for (size_t claim = 0; claim < tally->claim_count; claim++) {
        const struct view *view = &ballot->views[claim];
        if (view->held)
            buf_printf(&text, "\nOn claim %zu: %s. %s", claim + 1, stance_names[view->held],
                       view->reason ? view->reason : "No reason was given.");
    }
    return buf_finish(&text, arena);
}

const struct answers *requests_dossiers(struct arena *arena, const struct tally *tally)
{
    struct answers *dossiers = arena_alloc(arena, sizeof *dossiers);
    *dossiers = *tally->answers;
    for (size_t i = 0; i < dossiers->count; i++) {
        struct seat *seat = &dossiers->seats[i];
        struct panellist *who = arena_alloc(arena, sizeof *who);
        *who = *seat->who;
        who->stance = who->brief = NULL;
        *seat = (struct seat){.who = who, .answer = seat->answer};
        if (answer_is_usable(seat->answer))
            seat->prose = dossier(arena, tally, i);
    }
    return dossiers;
}

struct request requests_claims(struct arena *arena, const json_t *inputs, const struct blind *shown)
{
    struct request request = to_administrator(arena, inputs, "claims");
    bool is_check = js_str(inputs, "claim");
    const char *first =
        template_fill(arena, is_check ? "delphi-claims-check" : "delphi-claims-query", NULL);
    blind_quote(arena, inputs, shown, &request.prompt);
    prompt_add(arena, &request.prompt,
               template_fill(arena, "delphi-claims", "most", number(arena, MOST_CLAIMS - is_check),
                             "first", first, NULL));
    return request;
}

static void quote_claims(struct arena *arena, const json_t *inputs, const struct tally *tally,
                         bool with_counts, struct prompt *prompt)
{
    struct buf list = {0};
    for (size_t i = 0; i < tally->claim_count; i++) {
        /* A claim under check is judged whole, however long it is. */
        buf_printf(&list, "%zu. %s\n", i + 1,
                   i ? tally->claims[i] : js_str_or(inputs, "claim", tally->claims[i]));
        if (with_counts)
            buf_printf(&list, "   Of %zu members, %zu agree and %zu disagree: %s%s.\n",
                       tally->answers->count, tally_count(tally, i, STANCE_AGREE),
                       tally_count(tally, i, STANCE_DISAGREE), tally_strength(tally, i),
                       tally_is_flagged(tally, i) ? ", flagged" : "");
    }
    struct part claims = {
        .text = buf_finish(&list, arena), .label = "the claims", .rank = RANK_QUESTION};
    question_quote(arena, prompt, "claims", NULL, &claims);
}

static void ask_for_stances(struct arena *arena, struct request *request, size_t round,
                            size_t claims)
{
    prompt_add(arena, &request->prompt,
               template_fill(arena, "delphi-stances", "round", number(arena, round), "role",
                             request->who->brief, "count", number(arena, claims), NULL));
    question_invite_reading(arena, request);
}

struct request requests_stances(struct arena *arena, const json_t *inputs,
                                const struct tally *tally, size_t seat, const struct blind *shown,
                                size_t round)
{
    struct request request =
        question_request(arena, inputs, tally->answers->seats[seat].who, "stance");
    struct part own = {
        .text = dossier(arena, tally, seat), .label = "its own answer", .rank = RANK_ANSWER};
    question_quote(arena, &request.prompt, "answer", (const char *[]){"by", "you", NULL}, &own);
    blind_quote(arena, inputs, shown, &request.prompt);
    quote_claims(arena, inputs, tally, false, &request.prompt);
    ask_for_stances(arena, &request, round, tally->claim_count);
    return request;
}

static void ask_for_synthesis(struct arena *arena, struct request *request, const char *summary,
                              const char *label)
{
    prompt_add(arena, &request->prompt,
               template_fill(arena, "delphi-synthesis", "summary", summary, "label", label, NULL));
}

struct request requests_synthesis(struct arena *arena, const json_t *inputs,
                                  const struct tally *tally, const struct blind *shown,
                                  const char *summary)
{
    struct request request = to_administrator(arena, inputs, "synthesis");
    request.trim_to_afford = true;
    blind_quote(arena, inputs, shown, &request.prompt);
    quote_claims(arena, inputs, tally, true, &request.prompt);
    ask_for_synthesis(arena, &request, summary, blind_label(arena, shown, 0));
    return request;
}

static size_t members_of(const json_t *inputs)
{
    return json_array_size(js_at(inputs, "panel"));
}

struct plan requests_begin(struct arena *arena, size_t now)
{
    return (struct plan){arena_array(arena, now + PANEL_LIMIT + 1, sizeof(struct request)), now,
                         now};
}

void requests_expect_stances(struct arena *arena, const json_t *inputs,
                             const struct answers *answers, struct plan *plan)
{
    const struct panel *panel = panel_from_json(arena, js_at(inputs, "panel"));
    for (size_t i = 0; i < panel->count; i++) {
        if (answers && !answer_is_usable(answers->seats[i].answer))
            continue;
        struct request *request = &plan->requests[plan->count++];
        *request = question_request(arena, inputs, panel->members[i], "stance");
        ask_for_stances(arena, request, 2, MOST_CLAIMS);
        request->reads = answers ? answers->usable : panel->count;
    }
}

void requests_expect_synthesis(struct arena *arena, const json_t *inputs, struct plan *plan)
{
    struct request *request = &plan->requests[plan->count++];
    *request = to_administrator(arena, inputs, "synthesis");
    ask_for_synthesis(arena, request, "", "");
    request->reads = members_of(inputs);
}

static void add_paragraph(struct arena *arena, struct request *request, const char *name)
{
    prompt_add(arena, &request->prompt,
               arena_printf(arena, "\n\n%s", template_fill(arena, name, NULL)));
}

struct plan requests_plan(struct arena *arena, const json_t *inputs, int64_t rounds,
                          bool with_design)
{
    struct plan plan = {0};
    plan.requests =
        answers_requests(arena, inputs, members_of(inputs) * (size_t)rounds + 3, &plan.now);
    for (; plan.count < plan.now; plan.count++) {
        struct request *request = &plan.requests[plan.count];
        request->search = js_true(inputs, "grounding") && request->who->searches;
        if (js_str(inputs, "claim"))
            add_paragraph(arena, request, "delphi-check");
        if (request->search)
            add_paragraph(arena, request, "delphi-search");
    }
    if (rounds > 1 && plan.now > 1) {
        plan.requests[plan.count] = requests_claims(arena, inputs, &(struct blind){0});
        plan.requests[plan.count++].reads = plan.now;
        for (int64_t round = 1; round < rounds; round++)
            requests_expect_stances(arena, inputs, NULL, &plan);
        requests_expect_synthesis(arena, inputs, &plan);
    }
    if (with_design && js_true(inputs, "auto_expertise"))
        plan.requests[plan.count++] = requests_design(arena, inputs);
    return plan;
}
