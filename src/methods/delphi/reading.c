#include "methods/delphi/reading.h"

#include <string.h>
#include <strings.h>

#include "base/str.h"

bool says_something(const char *text)
{
    static const char *const fillers[] = {"\u2026", "null", "none", "n/a", NULL};
    if (!text || !text[strspn(text, " \t\r\n.-_?")])
        return false;
    for (const char *const *filler = fillers; *filler; filler++)
        if (!strcasecmp(text, *filler))
            return false;
    return true;
}

const char *remark_of(struct arena *arena, const char *text, size_t limit)
{
    return says_something(text) ? str_excerpt(arena, text, limit) : NULL;
}

/* A label means someone else to every reader, and a name would unmask the author. */
static const char *unlabelled(struct arena *arena, const struct blind *shown, const char *text,
                              size_t limit)
{
    return text ? remark_of(arena, blind_forget(arena, shown, text, "another member"), limit)
                : NULL;
}

static const char *claim_text(const json_t *entry)
{
    return js_str_or(entry, "text", js_str_or(entry, "claim", json_string_value(entry)));
}

bool reading_has_claims(const json_t *object)
{
    js_each (entry, js_at(object, "claims"))
        if (says_something(claim_text(entry)))
            return true;
    return false;
}

void reading_take_claims(struct arena *arena, struct tally *tally, const json_t *object,
                         const struct blind *shown)
{
    js_each (entry, js_at(object, "claims")) {
        const char *text = unlabelled(arena, shown, claim_text(entry), CLAIM_BYTES);
        bool is_new = text && tally->claim_count < MOST_CLAIMS;
        for (size_t i = 0; is_new && i < tally->claim_count; i++)
            is_new = strcasecmp(text, tally->claims[i]) != 0;
        if (is_new)
            tally->claims[tally->claim_count++] = text;
    }
}

/* Only a whole word counts: "agree or disagree" and "do not agree" are no stance. */
static enum stance stance_of(const json_t *entry)
{
    static const char *const words[STANCE_KINDS][6] = {
        [STANCE_AGREE] = {"agree", "agreed", "strongly agree", "support", "true"},
        [STANCE_DISAGREE] = {"disagree", "strongly disagree", "challenge", "oppose", "false"},
        [STANCE_PARTLY] = {"partly", "partial", "partially", "partly agree", "partially agree"},
        [STANCE_UNSURE] = {"unsure", "uncertain", "neutral", "abstain", "unknown"},
    };
    const char *text = js_str_or(entry, "stance", "");
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length && strchr(" .", text[length - 1]))
        length--;
    for (enum stance stance = STANCE_AGREE; stance < STANCE_KINDS; stance++)
        for (const char *const *word = words[stance]; *word; word++)
            if (strlen(*word) == length && !strncasecmp(text, *word, length))
                return stance;
    return STANCE_NONE;
}

/* From 1, "1", "C1" or "Claim 1". 0 if there is none. */
static double claim_number(const json_t *entry)
{
    const char *text = js_str(entry, "claim");
    double number = js_num(entry, "claim", 0);
    if (text && !str_to_number(text + strspn(text, "Cclaim #"), &number))
        return 0;
    return number;
}

bool reading_has_stances(const json_t *object)
{
    js_each (entry, js_at(object, "stances"))
        if (claim_number(entry) >= 1 && stance_of(entry))
            return true;
    return false;
}

/* NULL if the reply takes no stance on the claim, or two that differ. */
static const json_t *entry_for(const json_t *reply, size_t claim)
{
    const json_t *found = NULL;
    js_each (entry, js_at(reply, "stances")) {
        if (claim_number(entry) != (double)(claim + 1) || !stance_of(entry))
            continue;
        if (found && stance_of(found) != stance_of(entry))
            return NULL;
        found = entry;
    }
    return found;
}

static enum recall recall_of(const json_t *entry)
{
    const json_t *said = js_at(entry, "said_before");
    const char *word = json_is_string(said) ? json_string_value(said) : "";
    if (json_is_true(said) || !strcasecmp(word, "true"))
        return RECALL_MADE;
    return json_is_false(said) || !strcasecmp(word, "false") ? RECALL_MISSED : RECALL_UNKNOWN;
}

static json_t *add_change(json_t *changes, const char *slug, const char *reason)
{
    json_t *change = js_push(changes, json_object());
    js_set_str(change, "member", slug);
    js_set_str(change, "reason", reason);
    return change;
}

/* A change with no new reason counts for neither side, and the earlier stance stays on record. */
static void take_view(struct view *view, const json_t *entry, const char *reason)
{
    enum stance stance = stance_of(entry);
    bool is_change = view->held && view->held != stance;
    view->counts = stance && (!is_change || (reason && !str_eq(reason, view->reason)));
    if (!view->counts)
        return;
    view->held = stance;
    view->reason = reason ? reason : view->reason;
    view->recall = view->recall ? view->recall : recall_of(entry);
}

bool reading_take_ballot(struct arena *arena, struct tally *tally, size_t seat, const json_t *reply,
                         const struct blind *shown, json_t *changes)
{
    struct ballot *ballot = &tally->ballots[seat];
    const char *slug = tally->answers->seats[seat].who->slug;
    bool moved = false;
    ballot->is_read = false;
    for (size_t claim = 0; claim < tally->claim_count; claim++) {
        const json_t *entry = entry_for(reply, claim);
        struct view *view = &ballot->views[claim];
        enum stance before = view->held;
        const char *reason = unlabelled(arena, shown, js_str(entry, "reason"), REASON_BYTES);
        take_view(view, entry, reason);
        ballot->is_read = ballot->is_read || entry;
        moved = moved || view->held != before;
        if (!before || !entry || stance_of(entry) == before)
            continue;
        json_t *change = add_change(changes, slug, view->counts ? reason : NULL);
        js_set_int(change, "claim", (int64_t)claim + 1);
        js_set_str(change, "from", stance_names[before]);
        js_set_str(change, "to", stance_names[stance_of(entry)]);
        js_set_bool(change, "counted", view->counts);
    }
    if (!ballot->is_read)
        return false;
    const char *position = unlabelled(arena, shown, js_str(reply, "position"), REASON_BYTES);
    const char *why = unlabelled(arena, shown, js_str(reply, "changed_because"), REASON_BYTES);
    if (position && why && !str_eq(position, ballot->position))
        add_change(changes, slug, why);
    ballot->position = position ? position : ballot->position;
    return moved;
}
