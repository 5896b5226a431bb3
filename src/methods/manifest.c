#include "methods/manifest.h"

#include "base/str.h"
#include "methods/question.h"
#include "methods/uri.h"

enum {
    MOST_NAMED = 8,
    STANCE_BYTES = 80
};

static json_t *new_entry(struct arena *arena, const struct seat *seat, const char *run_id)
{
    const struct answer *answer = seat->answer;
    const struct panellist *who = seat->who;
    json_t *entry = json_object();
    js_set_str(entry, "slug", who->slug);
    js_set_str(entry, "model_id", who->id);
    js_set_str(entry, "status", status_names[answer->status]);
    js_set_optional(entry, "stance",
                    who->stance ? str_excerpt(arena, who->stance, STANCE_BYTES) : NULL);
    js_set(entry, "capsule", seat->capsule ? json_incref(seat->capsule) : json_null());
    js_set_str(entry, "resource_uri",
               answer_is_usable(answer) ? uri_response(arena, run_id, who->slug) : NULL);
    js_set_str(entry, "privacy_tier", privacy_names[who->privacy]);
    js_set_optional(entry, "session_id", answer->session);
    js_set_int(entry, "latency_ms", answer->latency_ms);
    js_set_int(entry, "tokens_in", answer->tokens_in);
    js_set_int(entry, "tokens_out", answer->tokens_out);
    js_set_num(entry, "cost_usd", money_to_usd(answer->cost));
    if (!answer->cost_known)
        js_set_bool(entry, "cost_known", false);
    if (answer->trimmed)
        js_set(entry, "trimmed", json_incref(answer->trimmed));
    js_set_optional(entry, "images_left_out", answer->images_left_out);
    js_set_str(entry, "error", answer->error);
    return entry;
}

json_t *manifest_new(struct arena *arena, const struct answers *answers, const char *run_id)
{
    json_t *manifest = json_array();
    for (size_t i = 0; i < answers->count; i++)
        if (answers->seats[i].answer->ending != ENDING_PENDING)
            js_push(manifest, new_entry(arena, &answers->seats[i], run_id));
    return manifest;
}

/* Adds "LEAD a, b and 3 more." unless there are no names. */
static void add_names(struct buf *text, const char *lead, const json_t *names)
{
    if (!json_array_size(names))
        return;
    buf_separate(text, " ");
    buf_puts(text, lead);
    for (size_t i = 0; i < json_array_size(names) && i < MOST_NAMED; i++)
        buf_printf(text, "%s %s", i ? "," : "", json_string_value(json_array_get(names, i)));
    if (json_array_size(names) > MOST_NAMED)
        buf_printf(text, " and %zu more", json_array_size(names) - MOST_NAMED);
    buf_putc(text, '.');
}

static const char *fate(const struct answer *answer)
{
    if (answer->ending == ENDING_FINISHED || (answer->ending == ENDING_SKIPPED && answer->was_sent))
        return status_names[answer->status];
    return answer->ending == ENDING_SKIPPED ? "not called" : "unfinished";
}

const char *manifest_shortfall(struct arena *arena, const struct answers *answers)
{
    if (answers->usable == answers->count)
        return NULL;
    json_t *missing = js_own(arena, json_array());
    const struct seat *skipped = NULL;
    for (const struct seat *seat = answers->seats; seat < answers->seats + answers->count; seat++) {
        if (!answer_is_usable(seat->answer))
            js_push(missing, json_sprintf("%s (%s)", seat->who->slug, fate(seat->answer)));
        if (!skipped && seat->answer->ending == ENDING_SKIPPED)
            skipped = seat;
    }
    struct buf text = {0};
    buf_printf(&text, "%zu of %zu answered.", answers->usable, answers->count);
    add_names(&text, "No answer from", missing);
    if (skipped)
        buf_printf(&text, " %s: %s", skipped->who->slug, skipped->answer->error);
    return buf_finish(&text, arena);
}

static void add_independence(struct arena *arena, struct buf *text, const struct answers *answers)
{
    if (answers->usable == 1)
        buf_puts(text, "This is one answer, not a consensus.");
    if (answers->usable < 2 || answers_models(answers) > 1)
        return;
    json_t *stances = js_own(arena, json_object());
    for (const struct seat *seat = answers->seats; seat < answers->seats + answers->count; seat++)
        if (answer_is_usable(seat->answer))
            js_set_bool(stances, seat->who->stance ? seat->who->stance : "", true);
    const char *number = answers->usable == 2   ? "two"
                         : answers->usable == 3 ? "three"
                                                : arena_printf(arena, "%zu", answers->usable);
    buf_printf(text,
               "This is one model, not %s: it was asked %s times%s, so agreement is weak evidence.",
               number, number, json_object_size(stances) > 1 ? " in different stances" : "");
}

const char *manifest_notice(struct arena *arena, const struct answers *answers,
                            const json_t *left_out)
{
    json_t *trimmed = js_own(arena, json_array()), *cut_off = js_own(arena, json_array());
    json_t *absent = js_own(arena, json_array()), *unseeing = js_own(arena, json_array());
    const char *why_cut = NULL;
    for (const struct seat *seat = answers->seats; seat < answers->seats + answers->count; seat++) {
        if (answer_is_usable(seat->answer) && seat->answer->trimmed)
            js_push(trimmed, js_text(seat->who->slug));
        if (answer_is_usable(seat->answer) && seat->answer->status == STATUS_TRUNCATED)
            js_push(cut_off, js_text(seat->who->slug));
        if (answer_is_usable(seat->answer) && seat->answer->images_left_out)
            js_push(unseeing, js_text(seat->who->slug));
        if (answer_is_usable(seat->answer) && seat->answer->error)
            why_cut = seat->answer->error;
    }
    js_each (note, left_out)
        js_push(absent, js_text(js_str_or(note, "name", "")));

    struct buf text = {0};
    add_independence(arena, &text, answers);
    add_names(&text, "Left out of the tier:", absent);
    add_names(&text, "The prompt was trimmed to fit", trimmed);
    add_names(&text, "Answered without seeing the images:", unseeing);
    add_names(&text, "Cut off at the output limit:", cut_off);
    if (why_cut)
        buf_printf(&text, " %s", why_cut);
    return buf_finish(&text, arena);
}

/* Members that failed alike share a line, so that a large panel's causes all fit. */
static int fail_with_causes(struct arena *arena, const struct answers *answers, struct error *err)
{
    json_t *by_cause = js_own(arena, json_object());
    for (const struct seat *seat = answers->seats; seat < answers->seats + answers->count; seat++) {
        const char *cause =
            arena_printf(arena, "(%s): %s", fate(seat->answer), seat->answer->error);
        json_t *slugs = json_object_get(by_cause, cause);
        js_push(slugs ? slugs : js_set(by_cause, cause, json_array()), js_text(seat->who->slug));
    }
    struct buf lines = {0};
    const char *cause;
    json_t *slugs;
    json_object_foreach (by_cause, cause, slugs)
        buf_printf(&lines, "\n- %s %s", str_join(arena, js_names(arena, slugs), ", "), cause);
    return fail_with(err, ERROR_UPSTREAM, "0 of %zu answered.%s", answers->count,
                     buf_finish(&lines, arena));
}

void manifest_describe_inputs(struct run *run, const json_t *inputs, json_t *outcome)
{
    if (!js_at(outcome, "manifest"))
        js_set(outcome, "manifest", json_array());
    if (js_at(inputs, "left_out.0"))
        js_copy(outcome, inputs, "left_out");
    question_describe(run_arena(run), inputs, run_id(run), outcome);
}

int manifest_report(struct run *run, const json_t *inputs, const struct answers *answers,
                    json_t *outcome, struct error *err)
{
    struct arena *arena = run_arena(run);
    const char *shortfall = manifest_shortfall(arena, answers);
    const char *notice = manifest_notice(arena, answers, js_at(inputs, "left_out"));
    if (shortfall)
        run_shortfall(run, shortfall);
    if (*notice)
        js_set_str(outcome, "notice", notice);
    js_set(outcome, "manifest", manifest_new(arena, answers, run_id(run)));
    manifest_describe_inputs(run, inputs, outcome);

    return answers->usable ? 0 : fail_with_causes(arena, answers, err);
}
