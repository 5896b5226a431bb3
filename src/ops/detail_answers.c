/* The members' answers: a card for each, in each round, stage or step. */
#include "base/str.h"
#include "methods/answers.h"
#include "methods/capsule.h"
#include "ops/detail.h"

enum {
    MOST_UNFOLDED = 6, /* beyond this, a capsule stands for its answer */
    STANCE_BYTES = 120
};

static bool is_call(const json_t *call, int64_t step, const char *role, const char *slug)
{
    return js_int(call, "step", 0) == step && str_eq(js_str(call, "slug"), slug) &&
           str_eq(js_str(call, "role"), role);
}

/* A resume may ask again with another prompt, and then the later call is the one that counts. */
static const json_t *find_call(const struct detail *detail, int64_t step, const char *slug)
{
    const json_t *found = NULL;
    js_each (call, detail->calls)
        if (is_call(call, step, ROLE_MEMBER, slug))
            found = call;
    return found;
}

static void add_text(const struct detail *detail, json_t *card, const json_t *call)
{
    struct arena *arena = detail->arena;
    const char *kind = js_str(detail->inputs, "capsule_kind"), *prose;
    json_t *capsule = capsule_read(arena, kind, js_str(call, "text"), &prose);
    js_each (other, capsule ? NULL : detail->calls)
        if (!capsule && js_str(other, "text") &&
            is_call(other, js_int(call, "step", 0), ROLE_CAPSULE, js_str(call, "slug")))
            capsule = capsule_read(arena, kind, js_str(other, "text"), NULL);
    if (capsule)
        json_object_set(card, "capsule", capsule);

    /* A reviewer answers in JSON, which is no Markdown. */
    const json_t *data = *prose == '{' ? js_read(arena, prose) : NULL;
    struct buf text = {0};
    if (data)
        js_write(&text, data, JSON_INDENT(2));
    js_set_str(card, data ? "data" : "text", data ? buf_finish(&text, arena) : prose);
}

static void add_seat(const struct detail *detail, json_t *card, const json_t *member)
{
    const char *slug = js_str(member, "slug"), *stance = js_str(member, "stance");
    js_set_str(card, "slug", slug);
    if (!detail->is_blinded)
        js_copy(card, member, "model_id");
    js_each (expert, js_at(detail->outcome, "experts"))
        if (str_eq(js_str(expert, "member"), slug))
            stance = js_str(expert, "focus");
    if (stance)
        js_set_str(card, "stance", str_excerpt(detail->arena, stance, STANCE_BYTES));
}

static json_t *new_card(const struct detail *detail, int64_t step, const json_t *member)
{
    const char *slug = js_str(member, "slug");
    const json_t *call = find_call(detail, step, slug);
    json_t *card =
        detail_pick(call, KEYS("status", "draft", "error", "trimmed", "images_left_out",
                               "latency_ms", "tokens_in", "tokens_out", "cost_usd", "cost_known"));
    add_seat(detail, card, member);
    if (js_str(call, "text"))
        add_text(detail, card, call);
    if (call)
        return card;
    js_set_str(card, "status", detail->record.state == RUN_RUNNING ? "WAITING" : "NOT_ASKED");
    js_each (entry, js_at(detail->outcome, "manifest"))
        if (str_eq(js_str(entry, "slug"), slug))
            js_set_optional(card, "error", js_str(entry, "error"));
    return card;
}

static json_t *add_round(json_t *rounds)
{
    return js_set(js_push(rounds, json_object()), "answers", json_array());
}

static void add_asked_rounds(const struct detail *detail, json_t *rounds)
{
    int64_t step = -1;
    js_each (call, detail->calls) {
        if (!str_eq(js_str(call, "role"), ROLE_MEMBER) || js_int(call, "step", 0) == step)
            continue;
        step = js_int(call, "step", 0);
        json_t *cards = add_round(rounds);
        js_each (member, detail->panel)
            js_push(cards, new_card(detail, step, member));
    }
    json_t *cards = step < 0 ? add_round(rounds) : NULL;
    js_each (member, cards ? detail->panel : NULL)
        js_push(cards, new_card(detail, step, member));
}

static void add_stages(const struct detail *detail, json_t *rounds)
{
    size_t seat = 0;
    js_each (stage, js_at(detail->inputs, "stages")) {
        json_t *cards = add_round(rounds);
        for (size_t end = seat + json_array_size(stage); seat < end; seat++)
            js_push(cards,
                    new_card(detail, (int64_t)stage_index, json_array_get(detail->panel, seat)));
    }
}

/* synthesise asks no member: it holds the answers of another run. */
static void add_borrowed(const struct detail *detail, json_t *rounds)
{
    json_t *cards = add_round(rounds);
    js_each (answer, js_at(detail->inputs, "answers")) {
        json_t *card = js_push(cards, detail_pick(answer, KEYS("text")));
        js_set_str(card, "status", js_str_or(answer, "status", "UNFINISHED"));
        add_seat(detail, card, js_at(answer, "member"));
    }
}

static const char *title_of(const struct detail *detail, size_t number, size_t count)
{
    const json_t *inputs = detail->inputs;
    if (js_at(inputs, "stages"))
        return arena_printf(detail->arena, "Stage %zu of %zu", number, count);
    if (js_at(inputs, "prompts"))
        return arena_printf(detail->arena, "Answers in step %zu", number);
    if (js_at(inputs, "arbiters"))
        return arena_printf(detail->arena, "Answers in round %zu", number);
    if (js_at(inputs, "assignments"))
        return "Reviewers";
    return js_at(inputs, "preset")                       ? "First answers, given blind"
           : js_at(detail->panel, "1") || !detail->panel ? "Answers"
                                                         : "Answer";
}

static void add_positions(struct detail *detail, const json_t *cards)
{
    json_t *positions = js_set(detail->out, "positions", json_array());
    js_each (card, json_array_size(cards) > MOST_UNFOLDED ? cards : NULL)
        if (js_str(card, "capsule.position"))
            js_copy(js_push(positions,
                            detail_pick(js_at(card, "capsule"), KEYS("position", "confidence"))),
                    card, "slug");
}

void detail_add_answers(struct detail *detail)
{
    json_t *rounds = js_set(detail->out, "rounds", json_array());
    if (js_at(detail->outcome, "plan") || js_at(detail->out, "turns.0"))
        return;
    if (js_at(detail->inputs, "stages"))
        add_stages(detail, rounds);
    else if (js_at(detail->inputs, "answers"))
        add_borrowed(detail, rounds);
    else if (json_array_size(detail->panel))
        add_asked_rounds(detail, rounds);

    size_t count = json_array_size(rounds);
    js_each (round, rounds) {
        const json_t *cards = js_at(round, "answers");
        bool is_brief = round_index + 1 < count || json_array_size(cards) > MOST_UNFOLDED;
        js_set_str(round, "title", title_of(detail, round_index + 1, count));
        js_each (card, cards)
            js_set_bool(card, "folded",
                        js_at(card, "data") || (is_brief && js_at(card, "capsule")));
    }
    add_positions(detail, js_at(json_array_get(rounds, count - 1), "answers"));
    json_t *seating = js_set(detail->out, "seating", json_array());
    js_each (member, detail->is_blinded ? detail->panel : NULL)
        js_push(seating, detail_pick(member, KEYS("slug", "model_id")));
}
