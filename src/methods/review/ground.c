#include "methods/review/ground.h"

#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "context/change.h"
#include "context/staged.h"
#include "os/file.h"
#include "os/path.h"

#define SPACE " \t\r\n"

enum {
    NEARBY = 40,      /* lines */
    DISTINCTIVE = 12, /* bytes: a shorter quote could be found far away by chance */
};

/* Code with its white space taken out, and the line that each byte came from. */
struct squeezed {
    char *text;
    int64_t *numbers;
};

static struct squeezed squeeze_source(struct arena *arena, const struct source *source, char hidden)
{
    size_t size = 1, length = 0;
    for (size_t i = 0; i < source->count; i++)
        size += source->lines[i].length;
    struct squeezed code = {arena_alloc(arena, size), arena_array(arena, size, sizeof(int64_t))};
    for (const struct line *line = source->lines; line < source->lines + source->count; line++)
        for (size_t i = 0; line->mark != hidden && i < line->length; i++)
            if (!strchr(SPACE, line->text[i])) {
                code.text[length] = line->text[i];
                code.numbers[length++] = line->number;
            }
    return code;
}

static const char *squeeze(struct arena *arena, const char *text)
{
    struct buf out = {0};
    for (; *text; text++)
        if (!strchr(SPACE, *text))
            buf_putc(&out, *text);
    return buf_finish(&out, arena);
}

struct match {
    int64_t first, last; /* lines; 0 if it was not found */
    size_t count;        /* of places where it stands */
};

static int64_t distance(const struct match *match, int64_t line)
{
    return MAX(MAX(match->first - line, line - match->last), 0);
}

static struct match find_nearest(const struct squeezed *code, const char *piece, int64_t line)
{
    struct match best = {0};
    size_t length = strlen(piece), count = 0;
    for (const char *at = code->text; length && (at = strstr(at, piece)); at += length) {
        size_t offset = (size_t)(at - code->text);
        struct match here = {code->numbers[offset], code->numbers[offset + length - 1], 0};
        if (!count++ || distance(&here, line) < distance(&best, line))
            best = here;
    }
    best.count = count;
    return best;
}

/* A quoted line may have kept the number and the mark that it was shown with. */
static struct match find_piece(const struct squeezed *code, const char *piece, int64_t line)
{
    struct match match = find_nearest(code, piece, line);
    if (match.count)
        return match;
    piece += strspn(piece, "0123456789");
    return find_nearest(code, piece + (*piece && strchr("+-:|", *piece)), line);
}

/* The quote's lines, squeezed, and divided where it leaves something out. */
static const char **pieces_of(struct arena *arena, const char *quote)
{
    if (str_starts(quote, "```") && strchr(quote, '\n'))
        quote = strchr(quote, '\n');
    quote = str_replace(arena, str_replace(arena, quote, "...", "\n"), "\u2026", "\n");
    const char **pieces = str_split(arena, str_replace(arena, quote, "`", "\n"), '\n');
    for (const char **piece = pieces; *piece; piece++)
        *piece = squeeze(arena, *piece);
    return pieces;
}

static bool is_only_margin(const char *piece)
{
    return !piece[strspn(piece, "0123456789+-")];
}

/* The line that the finding should have, or 0 if its quote is not there. */
static int64_t place_quote(const struct squeezed *code, const char **pieces, int64_t line)
{
    const char *longest = pieces[0];
    for (const char **piece = pieces; *piece; piece++)
        longest = strlen(*piece) > strlen(longest) ? *piece : longest;
    struct match anchor = find_piece(code, longest, line), span = anchor;
    bool is_unmistakable = anchor.count == 1 && strlen(longest) >= DISTINCTIVE;
    if (!anchor.count || (distance(&anchor, line) > NEARBY && !is_unmistakable))
        return 0;
    for (const char **piece = pieces; *piece; piece++) {
        if (is_only_margin(*piece))
            continue;
        struct match match = find_piece(code, *piece, anchor.first);
        if (!match.count || distance(&match, anchor.first) > NEARBY)
            return 0;
        span.first = MIN(span.first, match.first);
        span.last = MAX(span.last, match.last);
    }
    return distance(&span, line) ? anchor.first : line;
}

static const char *check(struct arena *arena, const struct source *source, struct finding *finding)
{
    const char **pieces = pieces_of(arena, finding->code);
    if (!*pieces && !finding->line)
        return "it gives no line";
    if (!*pieces)
        return finding->line <= source->last_number ? NULL : "the file has no such line";

    /* The code as it is, then as it was, then both, since a removal can be the fault. */
    static const char hidden[] = {'-', '+', '\0'};
    for (size_t i = 0; i < COUNT(hidden); i++) {
        struct squeezed code = squeeze_source(arena, source, hidden[i]);
        int64_t line = place_quote(&code, pieces, finding->line);
        if (line) {
            finding->line = line;
            return NULL;
        }
    }
    return "the code that it quotes is not there";
}

/* The last, since a file that has only left the index is there as deleted and then as added. */
static const struct source *find_changed(const struct sources *sources, const char *path)
{
    for (size_t i = sources->count; i--;)
        if (str_eq(sources->list[i].path, path))
            return &sources->list[i];
    return NULL;
}

/* The one changed file that a bare name, the end of a path or a former name can mean. */
static const struct source *find_meant(struct arena *arena, const struct sources *sources,
                                       const char *path)
{
    const struct source *meant = NULL;
    const char *ending = arena_printf(arena, "/%s", path);
    for (const struct source *each = sources->list; each < sources->list + sources->count; each++) {
        if (!str_ends(each->path, ending) && !str_eq(each->old_path, path))
            continue;
        if (meant)
            return NULL;
        meant = each;
    }
    return meant;
}

static const struct source *read_staged(struct arena *arena, const struct sources *sources,
                                        const char *folder, const char *path)
{
    if (sources->withheld && path_within(path_join(arena, folder, path), sources->withheld))
        return NULL;
    const char *text = staged_text(arena, folder, sources->staged, path, CHANGE_FILE_LIMIT);
    if (!text)
        return NULL;
    struct source *source = arena_alloc(arena, sizeof *source);
    *source = source_unchanged(arena, path, text);
    return source;
}

static const struct source *read_other(struct arena *arena, const struct sources *sources,
                                       const char *folder, const char *path)
{
    const char *real = path_real(arena, path_join(arena, folder, path));
    if (!real || !path_within(real, folder) || strstr(real + strlen(folder), "/.git/") ||
        (sources->withheld && path_within(real, sources->withheld)))
        return NULL;
    struct error ignored;
    const char *text = file_read_text(arena, real, CHANGE_FILE_LIMIT, &ignored);
    if (!text)
        return NULL;
    const char *relative = real + strlen(folder);
    struct source *source = arena_alloc(arena, sizeof *source);
    *source = source_unchanged(arena, relative + (*relative == '/'), text);
    return source;
}

static const struct source *find_exact(struct arena *arena, const struct sources *sources,
                                       const char *folder, const char *path)
{
    const struct source *changed = find_changed(sources, path);
    if (changed && changed->count)
        return changed;
    const struct source *other = sources->staged ? read_staged(arena, sources, folder, path)
                                                 : read_other(arena, sources, folder, path);
    return other ? other : changed;
}

static const struct source *find_file(struct arena *arena, const struct sources *sources,
                                      const char *folder, const char *path)
{
    const struct source *source = find_exact(arena, sources, folder, path);
    if (source)
        return source;
    path = str_replace(arena, str_replace(arena, path, "\\", "/"), "`", "");
    const char *prefixes[] = {"",
                              "./",
                              "a/",
                              "b/",
                              "/",
                              arena_printf(arena, "%s/", folder),
                              arena_printf(arena, "%s/", path_name(folder))};
    for (size_t i = 0; !source && i < COUNT(prefixes); i++)
        if (str_starts(path, prefixes[i]))
            source = find_exact(arena, sources, folder, path + strlen(prefixes[i]));
    return source ? source : find_meant(arena, sources, path);
}

/* "src/a.c:12" and "src/a.c:12-14" carry their line. False if there was none to take off. */
static bool split_location(struct arena *arena, struct finding *finding)
{
    for (const char *colon = finding->file; (colon = strchr(colon, ':')); colon++) {
        if (!colon[1] || colon[strspn(colon, ":-0123456789")])
            continue;
        long long line = strtoll(colon + 1, NULL, 10);
        if (!finding->line && line > 0)
            finding->line = MIN(line, FINDING_LAST_LINE);
        finding->file = arena_strndup(arena, finding->file, (size_t)(colon - finding->file));
        return true;
    }
    return false;
}

void ground_finding(struct arena *arena, const struct sources *sources, const char *folder,
                    struct finding *finding)
{
    struct arena *scratch = arena_new();
    const struct source *source = find_file(scratch, sources, folder, finding->file);
    if (!source && split_location(arena, finding))
        source = find_file(scratch, sources, folder, finding->file);
    if (source) {
        finding->file = arena_strdup(arena, source->path);
        finding->doubt = check(scratch, source, finding);
    } else {
        finding->doubt = *finding->file ? "there is no such file" : "it names no file";
    }
    arena_free(scratch);
}
