#include "methods/review/split.h"

#include <inttypes.h>
#include <string.h>

#include "engine/prompt.h"

#define GAP "   ...\n"

/* Lines of context on each side of a change. */
enum {
    WIDEST = 400,
    WIDE = 100,
    USUAL = 25,
    NARROW = 5,
    ROOM_FOR_USUAL = 6000, /* tokens */
};

struct packer {
    int64_t room;
    json_t *parts;
    struct buf part;
    int64_t used;
};

/* A file, with the lines that are to be shown and what each costs. */
struct layout {
    const struct source *source;
    const char *heading;
    const char **rows; /* NULL for a line that is left out */
    int64_t *tokens;
};

static int64_t tokens_of(const char *text)
{
    return prompt_tokens(&(struct prompt){.system_prompt = text});
}

/* As JSON, so that no name can pass for a line of code or another heading. */
static const char *quoted(struct arena *arena, const char *path)
{
    return js_dump(arena, js_own(arena, js_text(path)));
}

static const char *heading(struct arena *arena, const struct source *source)
{
    return arena_printf(arena, "\nFile %s (%s%s%s%s)\n", quoted(arena, source->path),
                        source->status, source->old_path ? " from " : "",
                        source->old_path ? quoted(arena, source->old_path) : "",
                        source->count ? "" : ", with no change to any line");
}

static const char *row(struct arena *arena, const struct source *source, const struct line *line)
{
    bool numbered = line->mark != '-' || source->is_deleted;
    return arena_printf(arena, "%4s %c %.*s\n",
                        numbered ? arena_printf(arena, "%" PRId64, line->number) : "", line->mark,
                        (int)line->length, line->text);
}

static struct layout lay_out(struct arena *arena, const struct source *source, size_t context)
{
    struct layout layout = {source, heading(arena, source),
                            arena_array(arena, source->count + 1, sizeof *layout.rows),
                            arena_array(arena, source->count + 1, sizeof *layout.tokens)};
    for (size_t i = 0, next = 0; i < source->count; i++) {
        if (source->lines[i].mark == ' ')
            continue;
        for (next = MAX(next, i - MIN(i, context)); next < source->count && next <= i + context;
             next++) {
            layout.rows[next] = row(arena, source, &source->lines[next]);
            layout.tokens[next] = tokens_of(layout.rows[next]);
            if (next && !layout.rows[next - 1])
                layout.tokens[next] += tokens_of(GAP);
        }
    }
    return layout;
}

static int64_t cost(const struct layout *layout, size_t from, size_t to)
{
    int64_t tokens = 0;
    for (size_t i = from; i < to; i++)
        tokens += layout->tokens[i];
    return tokens;
}

static void end_part(struct packer *packer)
{
    if (packer->part.length)
        js_push(packer->parts, js_text(packer->part.data + strlen("\n")));
    buf_release(&packer->part);
    packer->used = 0;
}

/* Whether so much belongs in the next part: it does not fit in this one, and would in that. */
static bool must_move(const struct packer *packer, int64_t tokens, int64_t heading_tokens)
{
    return packer->used + tokens > packer->room && heading_tokens + tokens <= packer->room;
}

static size_t hunk_end(const struct layout *layout, size_t start)
{
    while (layout->rows[start])
        start++;
    return start;
}

static void add_file(struct packer *packer, const struct layout *layout)
{
    size_t count = layout->source->count;
    int64_t heading_tokens = tokens_of(layout->heading) + tokens_of(GAP);
    if (must_move(packer, heading_tokens + cost(layout, 0, count), 0))
        end_part(packer);

    bool is_headed = false;
    for (size_t i = 0; i < MAX(count, 1); i++) {
        if (count && !layout->rows[i])
            continue;
        bool starts_hunk = !i || !layout->rows[i - 1];
        int64_t owed = is_headed ? 0 : heading_tokens;
        int64_t hunk = starts_hunk ? cost(layout, i, hunk_end(layout, i)) : 0;
        if (must_move(packer, owed + hunk, heading_tokens - owed) ||
            packer->used + owed + layout->tokens[i] > packer->room) {
            end_part(packer);
            is_headed = false;
        }
        if (!is_headed) {
            buf_puts(&packer->part, layout->heading);
            packer->used += heading_tokens;
        }
        buf_puts(&packer->part, i && (starts_hunk || !is_headed) ? GAP : "");
        buf_puts(&packer->part, count ? layout->rows[i] : "");
        packer->used += layout->tokens[i];
        is_headed = true;
    }
}

/* Gives up, with NULL, once it has more than `most` parts. */
static json_t *pack(struct arena *arena, const struct sources *sources, int64_t room,
                    size_t context, size_t most)
{
    struct packer packer = {.room = room, .parts = js_own(arena, json_array())};
    for (size_t i = 0; i < sources->count && json_array_size(packer.parts) <= most; i++) {
        struct arena *scratch = arena_new();
        struct layout layout = lay_out(scratch, &sources->list[i], context);
        add_file(&packer, &layout);
        arena_free(scratch);
    }
    end_part(&packer);
    return json_array_size(packer.parts) <= most ? packer.parts : NULL;
}

json_t *split_change(struct arena *arena, const struct sources *sources, int64_t room, bool reads)
{
    /* Context is given up before the change is divided: a part cannot see the others. */
    static const size_t contexts[] = {WIDEST, WIDE, USUAL, NARROW};
    for (size_t i = 0; !reads && i < COUNT(contexts); i++) {
        json_t *whole = pack(arena, sources, room, contexts[i], 1);
        if (whole)
            return whole;
    }
    return pack(arena, sources, room, reads || room < ROOM_FOR_USUAL ? NARROW : USUAL, SIZE_MAX);
}
