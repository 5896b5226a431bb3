#include "methods/answers.h"

#include "base/str.h"
#include "base/template.h"
#include "catalog/roles.h"
#include "engine/journal.h"
#include "methods/capsule.h"
#include "methods/question.h"

enum {
    EXTRACTION_TOKENS = 2000,
    QUESTION_EXCERPT_BYTES = 1000,
    MOST_EXTRACTIONS = 2
};

int answers_seat(const struct setup *setup, const struct panel *panel, json_t *inputs,
                 struct error *err)
{
    if (!panel || question_resolve(setup, inputs, err) < 0)
        return -1;
    js_set(inputs, "panel", panel_to_json(panel));
    js_set(inputs, "left_out", json_incref(panel->left_out));
    return 0;
}

struct panel *answers_resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    struct panel *panel = panel_seat(setup->catalog, setup->args, err);
    if (answers_seat(setup, panel, inputs, err) < 0)
        return NULL;

    const json_t *wanted = js_at(setup->args, "extract_capsules");
    if (json_is_false(wanted))
        return panel;
    const struct panel *extractors = roles_extractors(setup->catalog, panel, err);
    if (!extractors)
        return NULL;
    js_set_str(inputs, "capsule_kind", js_str_or(setup->args, "capsule_kind", capsule_kinds[0]));
    js_set(inputs, "extractors", panel_to_json(extractors));
    return panel;
}

void answers_instruct(struct arena *arena, const json_t *inputs, struct request *request,
                      const char *instructions)
{
    const char *kind = js_str(inputs, "capsule_kind");
    prompt_add(arena, &request->prompt, instructions);
    question_invite_reading(arena, request);
    if (!kind)
        return;
    prompt_add(arena, &request->prompt, "\n\n");
    prompt_add(arena, &request->prompt,
               template_fill(arena, "capsule-request", "form", capsule_form(arena, kind), NULL));
}

struct request *answers_requests(struct arena *arena, const json_t *inputs, size_t spare,
                                 size_t *count)
{
    const struct panel *panel = panel_from_json(arena, js_at(inputs, "panel"));
    struct request *requests = arena_array(arena, panel->count + spare, sizeof *requests);
    for (size_t i = 0; i < panel->count; i++) {
        const struct panellist *who = panel->members[i];
        requests[i] = question_request(arena, inputs, who, ROLE_MEMBER);
        answers_instruct(arena, inputs, &requests[i],
                         template_fill(arena, "member", "stance", who->brief, NULL));
    }
    *count = panel->count;
    return requests;
}

static void take_answer(struct arena *arena, struct answers *answers, struct seat *seat,
                        const char *kind)
{
    if (!answer_is_usable(seat->answer))
        return;
    answers->usable++;
    seat->capsule = capsule_read(arena, kind, seat->answer->text, &seat->prose);
    seat->capsule_extracted = !seat->capsule;
}

static const struct answer *extract(struct run *run, const json_t *inputs, size_t index,
                                    const struct seat *seat, bool again)
{
    struct arena *arena = run_arena(run);
    struct request *request = arena_alloc(arena, sizeof *request);
    *request = (struct request){
        .who = panellist_from_json(arena, json_array_get(js_at(inputs, "extractors"), index)),
        .role = ROLE_CAPSULE,
        .slug = seat->who->slug,
        .max_output =
            MIN(js_int(inputs, "max_output_tokens", EXTRACTION_TOKENS), EXTRACTION_TOKENS),
        .cwd = js_str(inputs, "cwd"),
        .prompt.system_prompt = template_fill(arena, "system", NULL),
    };
    request->effort = request->who->reasons ? "low" : NULL;

    const char *excerpt =
        str_excerpt(arena, js_str_or(inputs, "prompt", ""), QUESTION_EXCERPT_BYTES);
    question_quote(arena, &request->prompt, "question", NULL,
                   &(struct part){.text = excerpt, .label = "the question", .rank = RANK_MATERIAL});
    question_quote(arena, &request->prompt, "answer", NULL,
                   &(struct part){.text = seat->prose, .label = "the answer", .rank = RANK_ANSWER});
    prompt_add(arena, &request->prompt,
               template_fill(arena, "capsule-extract", "form",
                             capsule_form(arena, js_str(inputs, "capsule_kind")), "again",
                             again ? template_fill(arena, "capsule-again", NULL) : NULL, NULL));
    return run_start(run, request);
}

struct answers *answers_collect(struct run *run, const json_t *inputs,
                                const struct request *requests, size_t count)
{
    struct arena *arena = run_arena(run);
    const char *kind = js_str(inputs, "capsule_kind");
    struct answers *answers = arena_alloc(arena, sizeof *answers);
    const struct answer *awaited[PANEL_LIMIT] = {0};
    int extractions[PANEL_LIMIT] = {0};
    answers->count = count;
    for (size_t i = 0; i < count; i++) {
        answers->seats[i].who = requests[i].who;
        awaited[i] = answers->seats[i].answer = run_start(run, &requests[i]);
    }

    for (const struct answer *answer; (answer = run_wait_any(run));) {
        size_t i = 0;
        while (i + 1 < count && awaited[i] != answer)
            i++;
        struct seat *seat = &answers->seats[i];
        if (answer == seat->answer)
            take_answer(arena, answers, seat, kind);
        else if (answer_is_usable(answer))
            seat->capsule = capsule_read(arena, kind, answer->text, NULL);
        if (kind && !seat->capsule && answer_is_usable(answer) && extractions[i] < MOST_EXTRACTIONS)
            awaited[i] = extract(run, inputs, i, seat, extractions[i]++ > 0);
    }
    return answers;
}

static void load_seat(struct arena *arena, struct answers *answers, struct seat *seat,
                      const struct call_records *calls, const char *kind)
{
    struct answer *answer = arena_alloc(arena, sizeof *answer);
    json_t *extracted = NULL;
    for (const struct call_record *call = calls->list; call < calls->list + calls->count; call++) {
        if (!str_eq(call->slug, seat->who->slug))
            continue;
        /* Over several rounds, an answer stands until the member gives another. */
        if (str_eq(call->role, ROLE_MEMBER) && (call->text || !answer->text)) {
            *answer = journal_answer(arena, call);
            extracted = NULL;
        } else if (str_eq(call->role, ROLE_CAPSULE) && call->text && !extracted) {
            extracted = capsule_read(arena, kind, call->text, NULL);
        }
    }
    seat->answer = answer;
    take_answer(arena, answers, seat, kind);
    if (!seat->capsule)
        seat->capsule = extracted;
}

struct answers *answers_load(struct arena *arena, struct store *store, const char *run_id,
                             const json_t *inputs, struct error *err)
{
    struct call_records calls;
    if (calls_load(store, arena, run_id, &calls, err) < 0)
        return NULL;
    const struct panel *panel = panel_from_json(arena, js_at(inputs, "panel"));
    struct answers *answers = arena_alloc(arena, sizeof *answers);
    answers->count = panel->count;
    for (size_t i = 0; i < panel->count; i++) {
        answers->seats[i].who = panel->members[i];
        load_seat(arena, answers, &answers->seats[i], &calls, js_str(inputs, "capsule_kind"));
    }
    return answers;
}

const char *answers_whole_text(struct arena *arena, const struct seat *seat)
{
    /* An extracted capsule is another model's words, and an answer that is all capsule is its
     * prose. */
    if (!seat->capsule || seat->capsule_extracted || seat->prose == seat->answer->text)
        return seat->prose;
    return arena_printf(arena, "%s\n\nIn short:\n\n%s", seat->prose,
                        capsule_as_markdown(arena, seat->capsule));
}

const struct seat *answers_find(const struct answers *answers, const char *slug)
{
    for (size_t i = 0; i < answers->count; i++)
        if (str_eq(answers->seats[i].who->slug, slug))
            return &answers->seats[i];
    return NULL;
}

bool answers_include(const struct answers *answers, const struct panellist *who)
{
    for (size_t i = 0; i < answers->count; i++)
        if (str_eq(answers->seats[i].who->id, who->id) &&
            answer_is_usable(answers->seats[i].answer))
            return true;
    return false;
}

size_t answers_models(const struct answers *answers)
{
    size_t models = 0;
    for (size_t i = 0; i < answers->count; i++) {
        bool is_new = answer_is_usable(answers->seats[i].answer);
        for (size_t j = 0; j < i && is_new; j++)
            is_new = !answer_is_usable(answers->seats[j].answer) ||
                     !str_eq(answers->seats[i].who->identity, answers->seats[j].who->identity);
        models += is_new;
    }
    return models;
}
