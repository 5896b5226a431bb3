#include "knowledge/chunk.h"

#include <string.h>

#include "base/buf.h"
#include "base/str.h"
#include "knowledge/chunk_outline.h"
#include "knowledge/chunk_size.h"

/* The embedder reads 256 tokens. The rest is for its own marks and the estimate's error. */
#define WINDOW (240 * TOKEN_COST)

/* Code that is shorter than this shares a chunk with the next definition. */
#define SMALL_CODE (50 * TOKEN_COST)

/* How much of what lies ahead shows whether it is English. */
#define SAMPLE_BYTES 1000

#define WHITE " \t\n\f"

/* Places to cut, from worst to best. */
enum seam {
    SEAM_NONE,
    SEAM_PUNCTUATION,
    SEAM_WORD,
    SEAM_LINE,
    SEAM_SENTENCE,
    SEAM_PARAGRAPH,
};

struct cutter {
    struct arena *arena;
    const struct extracted *document;
    const char *start;   /* of what is not yet in a chunk */
    const char *heading; /* of that */
    const char *counted; /* where `page` and `line` hold */
    int64_t page, line;
    struct buf list;
};

static bool ends_with(const char *start, const char *at, const char *mark)
{
    size_t length = strlen(mark);
    return (size_t)(at - start) >= length && !memcmp(at - length, mark, length);
}

/* What a cut just before `at` would fall on. */
static enum seam seam_at(const char *start, const char *at, bool has_sentences)
{
    if (ends_with(start, at, "\n\n"))
        return SEAM_PARAGRAPH;
    if (has_sentences &&
        (ends_with(start, at, "。") || ends_with(start, at, "！") || ends_with(start, at, "？")))
        return SEAM_SENTENCE;
    if (!strchr(WHITE, at[-1]))
        return str_is_word_byte(at[-1]) ? SEAM_NONE : SEAM_PUNCTUATION;
    bool after_stop = at - start > 2 && strchr(".!?", at[-2]) && (at[-3] < '0' || at[-3] > '9');
    if (has_sentences && after_stop && (*at < 'a' || *at > 'z'))
        return SEAM_SENTENCE;
    return at[-1] == '\n' ? SEAM_LINE : SEAM_WORD;
}

/* The last of the best seams, leaving at least a third of the stretch before it. */
static const char *best_cut(const char *start, const char *end, bool has_sentences)
{
    const char *cut = end;
    enum seam best = SEAM_NONE;
    for (const char *at = end; at > start + (end - start) / 3 && best < SEAM_PARAGRAPH; at--) {
        enum seam seam = seam_at(start, at, has_sentences);
        if (seam > best) {
            best = seam;
            cut = at;
        }
    }
    return cut;
}

static const char *chunk_end(const struct cutter *cutter, const char *end, size_t room)
{
    const char *start = cutter->start;
    bool is_code = cutter->document->layout == LAYOUT_CODE;
    bool dense = is_code || size_is_dense(start, start + MIN(end - start, SAMPLE_BYTES));
    struct size ahead = size_measure(start, end, room + room / 4, dense);
    if (ahead.end == end && ahead.cost <= room)
        return end;
    /* A little too much for one chunk is shared between two, so that no scrap is left. */
    size_t limit = ahead.end == end ? room * 3 / 4 : room;
    return best_cut(start, size_measure(start, end, limit, dense).end, !is_code);
}

/* Leaves out the blank lines around the text, but not its first line's indentation. */
static void add_chunk(struct cutter *cutter, const char *end)
{
    const char *start = cutter->start;
    cutter->start = end;
    while (end > start && strchr(WHITE, end[-1]))
        end--;
    if (end == start)
        return;
    for (const char *at = start; strchr(WHITE, *at); at++)
        if (*at == '\n' || *at == '\f')
            start = at + 1;
    for (; cutter->counted < start; cutter->counted++) {
        cutter->line += *cutter->counted == '\n';
        cutter->page += *cutter->counted == '\f';
    }
    struct chunk chunk = {
        .text = arena_strndup(cutter->arena, start, (size_t)(end - start)),
        .heading = cutter->heading,
        .page = cutter->document->has_pages ? cutter->page : 0,
        .line = cutter->document->has_lines ? cutter->line : 0,
    };
    buf_add(&cutter->list, &chunk, sizeof chunk);
}

static void cut_until(struct cutter *cutter, const char *end)
{
    const char *heading = cutter->heading ? cutter->heading : "";
    size_t room = WINDOW - size_measure(heading, strchr(heading, '\0'), WINDOW * 2 / 3, true).cost;
    while (cutter->start < end)
        add_chunk(cutter, chunk_end(cutter, end, room));
    cutter->heading = NULL;
}

/* A bare heading, or a few lines of code, waits to go with the next section on its page. */
static bool is_scrap(const struct cutter *cutter, const struct section *section)
{
    const char *end = section->end;
    if (!*end || (end > cutter->start && end[-1] == '\f'))
        return false;
    bool small = size_measure(cutter->start, end, SMALL_CODE, true).end == end;
    return small && (cutter->document->layout == LAYOUT_CODE || !section->has_body);
}

static void take_section(const struct section *section, void *data)
{
    struct cutter *cutter = data;
    /* Of definitions that share a chunk the first names it; of headings, the innermost. */
    if (!cutter->heading || cutter->document->layout != LAYOUT_CODE ||
        size_measure(section->start, section->end, WINDOW / 2, true).end < section->end)
        cutter->heading = arena_strdup(cutter->arena, section->heading);
    if (!is_scrap(cutter, section))
        cut_until(cutter, section->end);
}

struct chunks chunk_document(struct arena *arena, const struct extracted *document)
{
    struct cutter cutter = {.arena = arena,
                            .document = document,
                            .start = document->text,
                            .counted = document->text,
                            .page = 1,
                            .line = 1};
    outline_visit(document, take_section, &cutter);
    struct chunks chunks = {.count = cutter.list.length / sizeof *chunks.list};
    chunks.list = arena_array(arena, chunks.count + 1, sizeof *chunks.list);
    memcpy(chunks.list, buf_text(&cutter.list), cutter.list.length);
    buf_release(&cutter.list);
    return chunks;
}
