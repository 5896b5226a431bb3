#include "engine/prompt.h"

#include <string.h>

#include "base/hash.h"
#include "base/utf8.h"

#define CUT_MARK "\n[... %zu bytes are left out here for lack of room ...]\n"

enum {
    UNITS = 4,                   /* text is weighed in quarters of a token, or of a byte */
    CUT_MARK_UNITS = 64 * UNITS, /* more than the mark weighs on either scale */
};

typedef int scale(char byte, char before);

static bool is_lower(char byte)
{
    return byte >= 'a' && byte <= 'z';
}

/* Prose runs to a token for four letters. Digits, signs and changes of case take far more. */
static int as_tokens(char byte, char before)
{
    if (is_lower(byte))
        return is_lower(before) ? 1 : 3;
    if (byte == ' ')
        return before == ' ';
    return (unsigned char)byte >= 0x80 || (byte >= 'A' && byte <= 'Z') ? 3 : UNITS;
}

static int as_bytes(char byte, char before)
{
    (void)byte, (void)before;
    return UNITS;
}

static int64_t weigh(scale *units, const char *text)
{
    int64_t weight = 0;
    for (char before = '\n'; text && *text; before = *text++)
        weight += units(*text, before);
    return weight;
}

void prompt_add_part(struct arena *arena, struct prompt *prompt, const struct part *part)
{
    struct part *copy = arena_alloc(arena, sizeof *copy);
    *copy = *part;
    copy->next = NULL;
    *(prompt->last ? &prompt->last->next : &prompt->first) = copy;
    prompt->last = copy;
}

void prompt_add_trimmable(struct arena *arena, struct prompt *prompt, enum rank rank,
                          const char *label, const char *text)
{
    prompt_add_part(arena, prompt, &(struct part){.text = text, .label = label, .rank = rank});
}

void prompt_add(struct arena *arena, struct prompt *prompt, const char *text)
{
    prompt_add_trimmable(arena, prompt, RANK_FIXED, NULL, text);
}

void prompt_end_turn(struct prompt *prompt)
{
    prompt->last->ends_turn = true;
}

struct prompt prompt_copy(struct arena *arena, const struct prompt *prompt)
{
    struct prompt copy = {.system_prompt = prompt->system_prompt};
    for (const struct part *part = prompt->first; part; part = part->next) {
        prompt_add_part(arena, &copy, part);
        if (part == prompt->last_shared)
            copy.last_shared = copy.last;
    }
    return copy;
}

struct prompt prompt_without_images(struct arena *arena, const struct prompt *prompt)
{
    struct prompt copy = prompt_copy(arena, prompt);
    for (struct part *part = copy.first; part; part = part->next) {
        part->text = part->image ? part->stand_in : part->text;
        part->image = NULL;
    }
    return copy;
}

int64_t prompt_image_tokens(const struct prompt *prompt)
{
    int64_t tokens = 0;
    for (const struct part *part = prompt->first; part; part = part->next)
        tokens += part->image ? part->image->tokens : 0;
    return tokens;
}

size_t prompt_bytes(const struct prompt *prompt)
{
    size_t bytes = prompt->system_prompt ? strlen(prompt->system_prompt) : 0;
    for (const struct part *part = prompt->first; part; part = part->next)
        bytes += strlen(part->text);
    return bytes;
}

int64_t prompt_tokens(const struct prompt *prompt)
{
    int64_t weight = weigh(as_tokens, prompt->system_prompt);
    for (const struct part *part = prompt->first; part; part = part->next)
        weight += weigh(as_tokens, part->text);
    return (weight + UNITS - 1) / UNITS + prompt_image_tokens(prompt);
}

uint64_t prompt_hash(const struct prompt *prompt, uint64_t hash)
{
    hash = hash_text(hash, prompt->system_prompt);
    for (const struct part *part = prompt->first; part; part = part->next) {
        hash = hash_text(hash, part->text);
        if (part->image)
            hash = hash_text(hash, part->image->data);
    }
    return hash;
}

/* A part on its way to being fitted: its first `head` and last `tail` bytes are kept. */
struct piece {
    const struct part *part;
    size_t length, head, tail;
    int64_t weight;
};

struct pieces {
    struct piece *list;
    size_t count;
};

/* Keeps the start and the end, where a text tends to say what it is and what it concludes. */
static void cut(struct piece *piece, scale *units, int64_t allowed)
{
    const char *text = piece->part->text;
    int64_t left = MAX(allowed - CUT_MARK_UNITS, 0), for_tail = left / 3;
    size_t head = 0, tail_start = piece->length;
    for (left -= for_tail; head < piece->head && left >= UNITS; head++)
        left -= units(text[head], head ? text[head - 1] : '\n');
    size_t earliest = piece->head < piece->length ? piece->length - piece->tail : head;
    for (; tail_start > MAX(earliest, 1) && for_tail >= UNITS; tail_start--)
        for_tail -= units(text[tail_start - 1], text[tail_start - 2]);
    while (utf8_floor(text, tail_start) != tail_start)
        tail_start++;
    piece->head = utf8_floor(text, head);
    piece->tail = piece->length - tail_start;
}

static int64_t weight_within(const struct pieces *pieces, enum rank rank, int64_t allowed)
{
    int64_t weight = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        const struct piece *piece = &pieces->list[i];
        weight += piece->part->rank == rank ? MIN(piece->weight, allowed) : piece->weight;
    }
    return weight;
}

/* Finds the largest allowance at which a rank's parts fit, and cuts those above it down to it. */
static void level_rank(struct pieces *pieces, enum rank rank, scale *units, int64_t room)
{
    int64_t low = CUT_MARK_UNITS, high = MAX(room, low);
    while (low < high) {
        int64_t middle = (low + high + 1) / 2;
        if (weight_within(pieces, rank, middle) <= room)
            low = middle;
        else
            high = middle - 1;
    }
    for (struct piece *piece = pieces->list; piece < pieces->list + pieces->count; piece++)
        if (piece->part->rank == rank && piece->weight > low) {
            cut(piece, units, low);
            piece->weight = low;
        }
}

static int64_t weigh_piece(const struct piece *piece, scale *units)
{
    const char *text = piece->part->text;
    int64_t weight = piece->head < piece->length ? CUT_MARK_UNITS : 0;
    for (size_t i = 0; i < piece->head; i++)
        weight += units(text[i], i ? text[i - 1] : '\n');
    return weight + weigh(units, text + piece->length - piece->tail);
}

static bool squeeze(struct pieces *pieces, const char *system_prompt, scale *units, int64_t most)
{
    int64_t room = most * UNITS - weigh(units, system_prompt);
    for (size_t i = 0; i < pieces->count; i++)
        pieces->list[i].weight = weigh_piece(&pieces->list[i], units);
    for (enum rank rank = RANK_MATERIAL; weight_within(pieces, rank, INT64_MAX) > room; rank++) {
        if (rank == RANK_FIXED)
            return false;
        level_rank(pieces, rank, units, room);
    }
    return true;
}

static void add_piece(struct arena *arena, struct buf *text, const struct piece *piece,
                      struct fitted *fitted)
{
    size_t kept = piece->head + piece->tail;
    buf_add(text, piece->part->text, piece->head);
    if (kept < piece->length) {
        buf_printf(text, CUT_MARK, piece->length - kept);
        fitted->question_cut = fitted->question_cut || piece->part->rank == RANK_QUESTION;
        if (!fitted->trimmed)
            fitted->trimmed = js_own(arena, json_array());
        json_t *note = js_push(fitted->trimmed, json_object());
        js_set_str(note, "label", piece->part->label);
        js_set_int(note, "kept_bytes", (int64_t)kept);
        js_set_int(note, "of_bytes", (int64_t)piece->length);
    }
    buf_puts(text, piece->part->text + piece->length - piece->tail);
}

static void join(struct arena *arena, const struct prompt *prompt, const struct pieces *pieces,
                 struct fitted *fitted)
{
    struct buf text = {0};
    int64_t weight = weigh(as_tokens, prompt->system_prompt);
    fitted->bytes = prompt->system_prompt ? strlen(prompt->system_prompt) : 0;
    fitted->messages = arena_array(arena, pieces->count, sizeof *fitted->messages);
    struct image *images = arena_array(arena, pieces->count, sizeof *images);
    for (const struct piece *piece = pieces->list; piece < pieces->list + pieces->count; piece++) {
        struct message *message = &fitted->messages[fitted->message_count];
        add_piece(arena, &text, piece, fitted);
        if (piece->part->image)
            images[message->image_count++] = *piece->part->image;
        if (piece->part == prompt->last_shared)
            message->shared = text.length;
        if (!piece->part->ends_turn && piece->part->next)
            continue;
        fitted->bytes += text.length;
        message->text = buf_finish(&text, arena);
        message->images = images;
        images += message->image_count;
        message->from_model = fitted->message_count++ % 2;
        weight += weigh(as_tokens, message->text);
    }
    fitted->tokens = weight / UNITS + prompt_image_tokens(prompt);
}

bool prompt_fit(struct arena *arena, const struct prompt *prompt, int64_t most_tokens,
                size_t most_bytes, struct fitted *fitted)
{
    struct pieces pieces = {0};
    for (const struct part *part = prompt->first; part; part = part->next)
        pieces.count++;
    struct piece *piece = pieces.list = arena_array(arena, pieces.count, sizeof *pieces.list);
    for (const struct part *part = prompt->first; part; part = part->next, piece++) {
        piece->part = part;
        piece->head = piece->length = strlen(part->text);
    }

    /* No byte weighs more than a token, so most prompts need no weighing at all. */
    size_t bytes = prompt_bytes(prompt);
    int64_t for_text = most_tokens - prompt_image_tokens(prompt);
    if (most_tokens && (int64_t)bytes > for_text &&
        !squeeze(&pieces, prompt->system_prompt, as_tokens, for_text))
        return false;
    if (most_bytes && bytes > most_bytes &&
        !squeeze(&pieces, prompt->system_prompt, as_bytes, (int64_t)most_bytes))
        return false;
    *fitted = (struct fitted){0};
    join(arena, prompt, &pieces, fitted);
    return true;
}
