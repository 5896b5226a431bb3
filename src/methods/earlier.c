#include "methods/earlier.h"

#include <string.h>

#include "base/str.h"
#include "methods/blind.h"
#include "methods/report.h"

static bool is_slug_byte(char byte)
{
    return byte == '-' || byte == '_' || str_is_word_byte(byte);
}

static const char *without_name(struct arena *arena, const char *text, const char *slug)
{
    struct buf out = {0};
    const char *start = text;
    for (const char *found; (found = strstr(text, slug)); text = found + strlen(slug)) {
        bool is_whole =
            (found == start || !is_slug_byte(found[-1])) && !is_slug_byte(found[strlen(slug)]);
        buf_add(&out, text, (size_t)(found - text));
        buf_puts(&out, is_whole ? "an adviser" : slug);
    }
    buf_puts(&out, text);
    return buf_finish(&out, arena);
}

json_t *earlier_attachment(struct arena *arena, const char *label, const char *question,
                           const char *verdict, const json_t *panel)
{
    js_each (member, panel) {
        /* A slug of one letter cannot be told from a word. */
        const char *slug = js_str_or(member, "slug", "");
        if (strlen(slug) > 1 && !strcmp(without_name(arena, question, slug), question))
            verdict = without_name(arena, verdict, slug);
    }
    const char *text = arena_printf(arena, "The question was:\n\n%s\n\nThe conclusion was:\n\n%s",
                                    question, verdict);
    return json_pack("{sssssIso}", "label", label, "source", "an earlier run", "bytes",
                     (json_int_t)strlen(text), "text", js_text(text));
}

/* With no verdict, as after `panel`, the answers themselves are the conclusion. */
static const char *answers_of(const struct setup *setup, const char *id, const json_t *inputs,
                              struct error *err)
{
    const struct answers *answers = answers_load(setup->arena, setup->store, id, inputs, err);
    if (!answers)
        return NULL;
    if (!answers->usable)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "Run %s has no answer to go on from. Wait for it, or resume it.", id);
    struct buf text = {0};
    for (const struct seat *seat = answers->seats; seat < answers->seats + answers->count; seat++)
        if (answer_is_usable(seat->answer))
            buf_printf(&text, "One adviser answered:\n\n%s\n\n",
                       answers_whole_text(setup->arena, seat));
    return buf_finish(&text, setup->arena);
}

/* What the entries of a list say, without the fields that tell who said it. NULL if nothing. */
static const char *contents_of(struct arena *arena, const json_t *list)
{
    static const char *const fields[] = {"text", "synthesis", "severity", "file",
                                         "line", "problem",   "fix",      "doubt"};
    json_t *contents = js_own(arena, json_array());
    js_each (entry, list) {
        json_t *content = js_own(arena, json_object());
        for (size_t i = 0; i < COUNT(fields); i++)
            if (!json_is_null(json_object_get(entry, fields[i])))
                js_copy(content, entry, fields[i]);
        if (json_object_size(content))
            json_array_append(contents, content);
    }
    return json_array_size(contents) ? js_dump(arena, contents) : NULL;
}

static const char *conclusion_of(struct arena *arena, const json_t *outcome)
{
    static const char *const texts[] = {"synthesis", "final_synthesis", "answer", "response",
                                        "recommendation"};
    static const char *const lists[] = {"findings", "outputs", "steps"};
    const char *conclusion = NULL;
    for (size_t i = 0; i < COUNT(texts) && !conclusion; i++)
        conclusion = js_str(outcome, texts[i]);
    for (size_t i = 0; i < COUNT(lists) && !conclusion; i++)
        conclusion = contents_of(arena, js_at(outcome, lists[i]));
    return conclusion;
}

/* A conclusion may be the members' own words, in which one can have introduced itself. */
static const char *without_introductions(const struct setup *setup, const char *text,
                                         const json_t *panel)
{
    const json_t *families = js_at(setup->catalog->settings, "families");
    js_each (member, panel)
        text = blind_mask_author(setup->arena, text, panellist_from_json(setup->arena, member),
                                 families);
    return text;
}

json_t *earlier_load(const struct setup *setup, const char *run_id, struct error *err)
{
    struct arena *arena = setup->arena;
    struct run_record record;
    if (runs_find(setup->store, arena, run_id, &record, err) < 0 ||
        report_check_kept(&record, err) < 0)
        return NULL;
    const json_t *inputs = runs_inputs(setup->store, arena, record.id, err);
    const json_t *outcome = inputs ? runs_outcome(setup->store, arena, record.id, err) : NULL;
    if (!outcome)
        return NULL;
    const char *conclusion = conclusion_of(arena, outcome);
    if (!conclusion && !(conclusion = answers_of(setup, record.id, inputs, err)))
        return NULL;
    catalog_limit_privacy(setup->catalog, js_str(inputs, "max_privacy_tier"));

    /* A sequence keeps its questions and its members under other names. */
    const char *question = js_at(inputs, "prompts")
                               ? str_join(arena, js_names(arena, js_at(inputs, "prompts")), "\n\n")
                               : js_str_or(inputs, "prompt", "");
    const json_t *panel = js_at(inputs, js_at(inputs, "members") ? "members" : "panel");
    conclusion = without_introductions(setup, conclusion, panel);
    return js_own(
        arena, earlier_attachment(arena, "an earlier consultation", question, conclusion, panel));
}
