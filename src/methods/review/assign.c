#include "methods/review/assign.h"

#include "base/str.h"
#include "base/template.h"
#include "engine/budget.h"
#include "methods/answers.h"
#include "methods/question.h"
#include "methods/review/split.h"

enum {
    /* Models find less in a longer text, however large their window. About 100 KB of code. */
    ATTENTION_TOKENS = 48000,
    LEAST_ROOM = 500,
    /* Kept free, so that asking again does not push the change out of the window. */
    REPEAT_TOKENS = 300,
    /* Ollama tells its window only once a run has begun, and by default it is this. */
    OLLAMA_WINDOW = 4096,
    /* What the list of files in a divided change may take. */
    OVERVIEW_BYTES = 600,
};

static const char *overview(struct arena *arena, const json_t *inputs)
{
    struct buf names = {0};
    js_each (file, js_at(inputs, "files")) {
        buf_separate(&names, ", ");
        buf_puts(&names, js_str_or(file, "file", ""));
    }
    return str_excerpt(arena, buf_finish(&names, arena), OVERVIEW_BYTES);
}

static const char *part_note(struct arena *arena, const json_t *inputs, const json_t *assignment)
{
    if (js_int(assignment, "parts", 1) == 1)
        return NULL;
    return template_fill(arena, "review-part", "part", js_dump(arena, js_at(assignment, "part")),
                         "parts", js_dump(arena, js_at(assignment, "parts")), "files",
                         overview(arena, inputs), NULL);
}

static struct request request_for(struct arena *arena, const json_t *inputs,
                                  const struct panellist *who, const json_t *assignment)
{
    const char *reader = js_at(inputs, "staged") ? "review-reader-staged" : "review-reader";
    struct request request = {
        .who = who,
        .role = ROLE_MEMBER,
        .slug = who->slug,
        .effort = js_str(inputs, "effort"),
        .cwd = js_str(inputs, "folder"),
        .prompt.system_prompt = template_fill(arena, "review-system", NULL),
    };
    struct part change = {
        .text = js_str_or(assignment, "text", ""), .label = CHANGE_LABEL, .rank = RANK_QUESTION};
    question_quote(arena, &request.prompt, "change", NULL, &change);
    request.prompt.last_shared = request.prompt.last;

    const char *focus = js_str(inputs, "focus");
    const char *notes[] = {
        template_fill(arena, panellist_is_advisor(who) ? reader : "review-sent", NULL),
        part_note(arena, inputs, assignment),
        str_blank(focus) ? NULL : template_fill(arena, "review-focus", "focus", focus, NULL),
        who->brief,
    };
    struct buf situation = {0};
    for (size_t i = 0; i < COUNT(notes); i++)
        if (!str_blank(notes[i])) {
            buf_separate(&situation, "\n\n");
            buf_puts(&situation, notes[i]);
        }
    prompt_add(arena, &request.prompt,
               template_fill(arena, "review", "situation", buf_finish(&situation, arena), NULL));
    return request;
}

/* The tokens that are left for the change, beside the instructions and the reply. */
static int64_t room_for(struct arena *arena, const json_t *inputs, const struct panellist *who)
{
    int64_t window = !who->window && str_eq(who->provider, "ollama") ? OLLAMA_WINDOW : who->window;
    if (!window)
        return ATTENTION_TOKENS;
    json_t *empty = js_own(arena, json_pack("{sisi}", "part", PANEL_LIMIT, "parts", PANEL_LIMIT));
    struct request bare = request_for(arena, inputs, who, empty);
    int64_t for_reply = MIN(budget_wanted(&bare), window / 4);
    int64_t room = window - for_reply - REPEAT_TOKENS - prompt_tokens(&bare.prompt);
    return MAX(MIN(room, ATTENTION_TOKENS), LEAST_ROOM);
}

static void seat_parts(struct arena *arena, const struct panellist *who, const json_t *parts,
                       json_t *inputs)
{
    size_t count = json_array_size(parts);
    for (size_t i = 0; i < count; i++) {
        struct panellist seat = *who;
        if (count > 1)
            seat.slug = arena_printf(arena, "%s-part-%zu", who->slug, i + 1);
        js_push(js_at(inputs, "panel"), panellist_to_json(&seat));
        json_t *assignment = js_push(js_at(inputs, "assignments"), json_object());
        js_set_str(assignment, "reviewer", who->slug);
        js_set_int(assignment, "part", (int64_t)i + 1);
        js_set_int(assignment, "parts", (int64_t)count);
        js_set(assignment, "text", json_incref(json_array_get(parts, i)));
    }
}

int assign_reviewers(struct arena *arena, const struct panel *reviewers, json_t *inputs,
                     struct error *err)
{
    struct sources sources = sources_read(arena, js_at(inputs, "files"));
    const json_t *seats = js_set(inputs, "panel", json_array());
    js_set(inputs, "assignments", json_array());
    for (size_t i = 0; i < reviewers->count; i++) {
        const struct panellist *who = reviewers->members[i];
        /* The files that an agent CLI can open need not be those that are staged. */
        bool reads_rest = panellist_is_advisor(who) && !js_at(inputs, "staged");
        const json_t *parts =
            split_change(arena, &sources, room_for(arena, inputs, who), reads_rest);
        if (json_array_size(seats) + json_array_size(parts) > PANEL_LIMIT)
            return fail_with(err, ERROR_INVALID_INPUT,
                             "This review would take more than %d calls: %s alone needs the change "
                             "in %zu parts. Choose a nearer base, exclude some files, or name "
                             "fewer reviewers or ones with larger windows.",
                             PANEL_LIMIT, who->slug, json_array_size(parts));
        seat_parts(arena, who, parts, inputs);
    }
    return 0;
}

static struct request request_at(struct arena *arena, const json_t *inputs, size_t index)
{
    return request_for(arena, inputs,
                       panellist_from_json(arena, json_array_get(js_at(inputs, "panel"), index)),
                       json_array_get(js_at(inputs, "assignments"), index));
}

struct request *assign_requests(struct arena *arena, const json_t *inputs)
{
    size_t count = json_array_size(js_at(inputs, "assignments"));
    struct request *requests = arena_array(arena, count, sizeof *requests);
    for (size_t i = 0; i < count; i++)
        requests[i] = request_at(arena, inputs, i);
    return requests;
}

/* The change goes again: from the reply alone, "I cannot" would be restated as "no findings". */
struct request *assign_again(struct arena *arena, const json_t *inputs, size_t index,
                             const char *reply)
{
    struct request *request = arena_alloc(arena, sizeof *request);
    *request = request_at(arena, inputs, index);
    request->role = "repeat";
    prompt_add(arena, &request->prompt, "\n\n");
    question_quote(
        arena, &request->prompt, "reply", NULL,
        &(struct part){.text = reply, .label = "its first reply", .rank = RANK_MATERIAL});
    prompt_add(arena, &request->prompt, template_fill(arena, "review-again", NULL));
    return request;
}
