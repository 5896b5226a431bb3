#include "methods/blind.h"

#include <string.h>
#include <strings.h>

#include "base/hash.h"
#include "base/str.h"
#include "methods/question.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define MASK "[name hidden]"

enum {
    ALPHABET = sizeof LETTERS - 1
};

void blind_resolve(const struct setup *setup, const struct panel *panel, json_t *inputs)
{
    json_t *families = js_set(inputs, "families", json_object());
    for (size_t i = 0; i < panel->count; i++)
        js_copy(families, js_at(setup->catalog->settings, "families"), panel->members[i]->family);
}

const char *blind_label(struct arena *arena, const struct blind *blind, size_t index)
{
    if (index < ALPHABET)
        return arena_printf(arena, "%s-%c", blind->word, LETTERS[index]);
    return arena_printf(arena, "%s-%c%c", blind->word, LETTERS[index / ALPHABET - 1],
                        LETTERS[index % ALPHABET]);
}

/* Steps `*text` over the first of `choices` that it starts with. */
static bool skip_any(const char **text, const char *const *choices)
{
    for (; *choices; choices++)
        if (str_starts(*text, *choices)) {
            *text += strlen(*choices);
            return true;
        }
    return false;
}

static bool is_ascii_word(char byte)
{
    return (unsigned char)byte < 0x80 && str_is_word_byte(byte);
}

/* Steps `*text` over the letters of a label, and gives the seat that they stand for. */
static const struct seat *read_letters(const struct blind *blind, const char **text)
{
    const char *at = *text;
    size_t length = strspn(at, LETTERS);
    if (length < 1 || length > 2 || is_ascii_word(at[length]))
        return NULL;
    size_t index =
        (size_t)(at[length - 1] - 'A') + (length == 2 ? (size_t)(at[0] - 'A' + 1) * ALPHABET : 0);
    if (index >= blind->count)
        return NULL;
    *text += length;
    return blind->seats[index];
}

/* Rewrites "Member-A" or "Members A, B and C" at `text`. Returns where it ends, or NULL. */
static const char *restore_one(const struct blind *blind, const char *text, struct buf *out)
{
    static const char *const joins[] = {"-",      " ",      "_",      "\u2011",
                                        "\u2010", "\u2013", "\u00a0", NULL};
    static const char *const links[] = {", and ", ", ", " and ", " & ", " or ", "/", NULL};
    text += strlen(blind->word);
    bool plural = *text == 's';
    text += plural;
    const struct seat *seat = skip_any(&text, joins) ? read_letters(blind, &text) : NULL;
    if (!seat)
        return NULL;
    buf_puts(out, seat->who->slug);
    for (const char *next = text; (plural || *next == '/') && skip_any(&next, links); text = next) {
        size_t link = (size_t)(next - text);
        seat = read_letters(blind, &next);
        if (!seat)
            break;
        buf_add(out, text, link);
        buf_puts(out, seat->who->slug);
    }
    return text;
}

const char *blind_restore(struct arena *arena, const struct blind *blind, const char *text)
{
    struct buf out = {0};
    const char *start = text;
    for (const char *found; (found = strcasestr(text, blind->word));) {
        buf_add(&out, text, (size_t)(found - text));
        bool starts_word = found == start || !is_ascii_word(found[-1]);
        text = starts_word ? restore_one(blind, found, &out) : NULL;
        if (!text) {
            buf_putc(&out, *found);
            text = found + 1;
        }
    }
    buf_puts(&out, text);
    return buf_finish(&out, arena);
}

const char *blind_forget(struct arena *arena, const struct blind *blind, const char *text,
                         const char *stand_in)
{
    const struct panellist nobody = {.slug = stand_in};
    const struct seat empty = {.who = &nobody};
    struct blind nameless = *blind;
    for (size_t i = 0; i < nameless.count; i++)
        nameless.seats[i] = &empty;
    return blind_restore(arena, &nameless, text);
}

static bool has_labels(const struct blind *blind, const char *text)
{
    struct arena *scratch = arena_new();
    bool found = text && str_mentions(text, blind->word) &&
                 strcmp(blind_restore(scratch, blind, text), text);
    arena_free(scratch);
    return found;
}

/* Otherwise a question about a cluster's Member A would come back as one about a model. */
static bool word_is_taken(const json_t *inputs, const struct blind *blind)
{
    js_each (attachment, js_at(inputs, "attachments"))
        if (has_labels(blind, js_str(attachment, "text")))
            return true;
    for (size_t i = 0; i < blind->count; i++)
        if (has_labels(blind, blind->seats[i]->answer->text))
            return true;
    return has_labels(blind, js_str(inputs, "prompt"));
}

struct blind blind_shuffle(const json_t *inputs, const struct answers *answers, uint64_t seed)
{
    return blind_shuffle_for(inputs, answers, seed, NULL);
}

struct blind blind_shuffle_for(const json_t *inputs, const struct answers *answers, uint64_t seed,
                               const struct seat *reader)
{
    static const char *const words[] = {"Member", "Adviser", "Panellist", "Respondent"};
    size_t order[PANEL_LIMIT];
    hash_shuffle(reader ? hash_text(seed, reader->who->slug) : seed, order, answers->count);
    struct blind blind = {.word = words[0]};
    for (size_t i = 0; i < answers->count; i++)
        if (&answers->seats[order[i]] != reader &&
            answer_is_usable(answers->seats[order[i]].answer))
            blind.seats[blind.count++] = &answers->seats[order[i]];
    for (size_t i = 1; i < COUNT(words) && word_is_taken(inputs, &blind); i++)
        blind.word = words[i];
    return blind;
}

/* A name is hidden only where the author is speaking of itself: elsewhere it may be the subject. */
static bool introduces_self(const char *start, const char *name, const char *after)
{
    static const char *const always[] = {"i am ",       "i'm ",         "i\u2019m ",
                                         "my name is ", "speaking as ", NULL};
    static const char *const makers[] = {"trained by ",   "made by ",  "created by ",
                                         "developed by ", "built by ", "model from ",
                                         "model by ",     NULL};
    size_t before = (size_t)(name - start);
    for (const char *const *lead = always; *lead; lead++)
        if (before >= strlen(*lead) && !strncasecmp(name - strlen(*lead), *lead, strlen(*lead)))
            return true;
    size_t clause = 0;
    while (clause < before && clause < 120 && !strchr(".:\n", name[-1 - (ptrdiff_t)clause]))
        clause++;
    char sentence[128];
    snprintf(sentence, sizeof sentence, "%.*s", (int)clause, name - clause);
    const char *words = sentence + strspn(sentence, " *_-");
    bool first_person = str_starts(words, "As ") || str_starts(words, "I ") ||
                        str_starts(words, "I'") || str_starts(words, "I\u2019");
    for (const char *const *lead = makers; first_person && *lead; lead++)
        if (str_ends(words, *lead))
            return true;
    return !strcmp(words, "As ") && *after == ',';
}

const char *blind_mask(struct arena *arena, const char *text, const char *const *names)
{
    for (; *names; names++) {
        struct buf out = {0};
        const char *rest = text;
        for (const char *found; **names && (found = strcasestr(rest, *names));) {
            const char *after = found + strlen(*names);
            bool hide = !is_ascii_word(*after) && introduces_self(text, found, after);
            buf_add(&out, rest, (size_t)((hide ? found : after) - rest));
            buf_puts(&out, hide ? MASK : "");
            rest = after;
        }
        buf_puts(&out, rest);
        text = buf_finish(&out, arena);
    }
    return text;
}

const char *blind_mask_author(struct arena *arena, const char *text, const struct panellist *who,
                              const json_t *families)
{
    text = blind_mask(arena, text, (const char *[]){who->id, who->model, NULL});
    return blind_mask(arena, text, js_names(arena, json_object_get(families, who->family)));
}

void blind_quote(struct arena *arena, const json_t *inputs, const struct blind *blind,
                 struct prompt *prompt)
{
    for (size_t i = 0; i < blind->count; i++) {
        const struct seat *seat = blind->seats[i];
        const char *attributes[] = {
            "by",
            blind_label(arena, blind, i),
            "stance",
            str_blank(seat->who->brief) ? NULL : seat->who->stance,
            "note",
            seat->answer->status == STATUS_TRUNCATED ? "cut off before its end"
            : seat->answer->trimmed                  ? "saw only part of the material"
                                                     : NULL,
            NULL,
        };
        const char *text = answers_whole_text(arena, seat);
        struct part content = {
            .text = blind_mask_author(arena, text, seat->who, js_at(inputs, "families")),
            .label = arena_printf(arena, "the answer of %s", seat->who->slug),
            .rank = RANK_ANSWER};
        question_quote(arena, prompt, "answer", attributes, &content);
    }
}
