#include "knowledge/chunk_outline.h"

#include <string.h>

#include "base/buf.h"
#include "base/str.h"
#include "base/utf8.h"

#define LEVELS 6
#define TITLE_BYTES 100
#define PATH_BYTES 160
#define DIGITS "0123456789"

/* Without its end, or the white space before that. */
struct line {
    const char *text;
    size_t length;
    const char *next;
};

struct heading {
    int level; /* 0 for none */
    struct line title;
};

struct outline {
    enum layout layout;
    struct line previous, line, following;
    struct line fence; /* the marks that opened a block of code, while in one */
    struct line titles[LEVELS];
    struct section section;
    struct buf path;
};

static struct line read_line(const char *text)
{
    size_t length = strcspn(text, "\n\f");
    const char *next = text + length + (text[length] != '\0');
    while (length && strchr(" \t", text[length - 1]))
        length--;
    return (struct line){text, length, next};
}

static struct line skip(struct line line, size_t count)
{
    count = MIN(count, line.length);
    return (struct line){line.text + count, line.length - count, line.next};
}

static struct line unindented(struct line line)
{
    return skip(line, strspn(line.text, " \t"));
}

static bool ends_in(struct line line, const char *marks)
{
    return line.length && strchr(marks, line.text[line.length - 1]);
}

/* How many of one of `marks` begin the line. */
static size_t run_of(struct line line, const char *marks)
{
    if (!line.length || !strchr(marks, *line.text))
        return 0;
    return strspn(line.text, (char[]){*line.text, '\0'});
}

static bool is_rule(struct line line, const char *marks)
{
    return line.length >= 2 && run_of(line, marks) == line.length;
}

/* Whether the line opens, closes or lies in a fenced block. */
static bool follow_fence(struct outline *outline)
{
    struct line line = unindented(outline->line), *fence = &outline->fence;
    size_t run = run_of(line, "`~");
    if (fence->length) {
        if (run >= fence->length && run == line.length && *line.text == *fence->text)
            fence->length = 0;
        return true;
    }
    if (run < 3 || memchr(line.text + run, '`', line.length - run))
        return false;
    *fence = (struct line){.text = line.text, .length = run};
    return true;
}

static struct heading hashed(struct line line)
{
    line = skip(line, MIN(strspn(line.text, " "), 3));
    size_t level = run_of(line, "#");
    if (!level || level > LEVELS || level == line.length || !strchr(" \t", line.text[level]))
        return (struct heading){0};
    struct line title = unindented(skip(line, level)), bare = title;
    while (ends_in(bare, "#"))
        bare.length--;
    while (ends_in(bare, " \t"))
        title.length = --bare.length;
    return (struct heading){(int)level, title};
}

static struct heading underlined(const struct outline *outline, const char *marks)
{
    struct line line = outline->line, under = outline->following;
    bool overlined = outline->layout == LAYOUT_PROSE && is_rule(outline->previous, marks);
    if (!line.length || (outline->previous.length && !overlined) || !is_rule(under, marks) ||
        is_rule(line, marks) || strspn(line.text, " ") > 3 || str_starts(line.text, "- "))
        return (struct heading){0};
    return (struct heading){(int)(strchr(marks, *under.text) - marks) + 1, unindented(line)};
}

/* 2 for a line that starts "3.1 Scope", and 0 for one with no number before a capital. */
static int number_depth(struct line line)
{
    const char *at = line.text;
    int depth = 0;
    for (size_t digits; (digits = strspn(at, DIGITS)) && digits <= 2; depth++)
        at += digits + (at[digits] == '.');
    size_t gap = strspn(at, " \t");
    bool capital = (at[gap] >= 'A' && at[gap] <= 'Z') || (unsigned char)at[gap] >= 0xC3;
    return gap && capital ? MIN(depth, LEVELS) : 0;
}

/* Unlike an item of a list, it has no neighbour of its own depth and is not a sentence. */
static struct heading numbered(const struct outline *outline)
{
    struct line line = outline->line, previous = outline->previous;
    int depth = number_depth(line), before = number_depth(previous);
    bool set_apart = before ? before < depth : !previous.length || ends_in(previous, ".!?");
    if (!depth || !set_apart || line.length > 80 || ends_in(line, ".,;:" DIGITS) ||
        number_depth(outline->following) == depth)
        return (struct heading){0};
    return (struct heading){depth, line};
}

static struct heading definition(struct line line)
{
    static const char *const openings[] = {
        "class ", "struct ", "enum ",   "interface ", "impl ",   "trait ",  "type ",
        "def ",   "module ", "export ", "pub ",       "public ", "object ",
    };
    static const char *const statements[] = {"if ", "for ", "while ", "with ", "import ", "from "};
    if (!line.length || !str_is_word_byte(*line.text) || ends_in(line, ";."))
        return (struct heading){0};
    const char *bracket = memchr(line.text, '(', line.length);
    bool defines = bracket && (ends_in(line, "{") || memchr(line.text, ' ', bracket - line.text));
    if (defines && memchr(line.text, '=', bracket - line.text))
        defines = ends_in(line, "{>"); /* a function given a name, and not a call's result */
    for (size_t i = 0; i < COUNT(openings); i++)
        defines |= str_starts(line.text, openings[i]);
    for (size_t i = 0; i < COUNT(statements); i++)
        defines &= !str_starts(line.text, statements[i]);
    while (ends_in(line, " {:"))
        line.length--;
    return (struct heading){defines, line};
}

/* A comment or decorator, which belongs with the definition below it. */
static bool is_preamble(struct line line)
{
    return line.length && (strchr("/#@[-", *line.text) || str_starts(line.text, " *"));
}

/* Any other statement at the top level ends a definition, as a heading with no title. */
static struct heading code_heading(const struct outline *outline)
{
    struct heading heading = definition(outline->line);
    struct line previous = outline->previous;
    bool is_statement =
        str_is_word_byte(*outline->line.text) && (!previous.length || is_preamble(previous));
    if (!heading.level && is_statement && outline->section.heading)
        return (struct heading){.level = 1};
    return heading;
}

static struct heading find_heading(struct outline *outline)
{
    if (outline->layout == LAYOUT_CODE)
        return code_heading(outline);
    if (outline->layout == LAYOUT_PROSE) {
        struct heading heading = underlined(outline, "=-~^*");
        return heading.level ? heading : numbered(outline);
    }
    if (follow_fence(outline))
        return (struct heading){0};
    struct heading heading = hashed(outline->line);
    return heading.level ? heading : underlined(outline, "=-");
}

/* A path that is too long loses its outermost titles. */
static void enter(struct outline *outline, struct heading heading)
{
    struct line *titles = outline->titles;
    if (heading.title.length > TITLE_BYTES)
        heading.title.length = utf8_floor(heading.title.text, TITLE_BYTES);
    for (int i = heading.level; i < LEVELS; i++)
        titles[i].length = 0;
    int first = heading.level - 1;
    titles[first] = heading.title;
    for (size_t total = heading.title.length; first > 0; first--)
        if ((total += titles[first - 1].length + 3) > PATH_BYTES)
            break;
    buf_truncate(&outline->path, 0);
    for (int i = first; i < heading.level; i++) {
        if (titles[i].length) {
            buf_separate(&outline->path, " > ");
            buf_add(&outline->path, titles[i].text, titles[i].length);
        }
    }
    outline->section.heading = outline->path.length ? outline->path.data : NULL;
}

static struct section end_section(struct outline *outline, const char *end)
{
    struct section ended = outline->section;
    ended.end = end;
    outline->section.start = end;
    outline->section.has_body = false;
    return ended;
}

void outline_visit(const struct extracted *document,
                   void (*visit)(const struct section *section, void *data), void *data)
{
    struct outline outline = {.layout = document->layout,
                              .previous = read_line(""),
                              .line = read_line(document->text),
                              .section.start = document->text};
    const char *opening = document->text; /* where a section would start if this line headed it */
    while (*outline.line.text) {
        struct line line = outline.line;
        outline.following = read_line(line.next);
        struct heading heading = find_heading(&outline);
        if (heading.level) {
            struct section ended = end_section(&outline, opening);
            visit(&ended, data);
            enter(&outline, heading);
        } else if (line.length && !is_rule(line, "=-~^*")) {
            outline.section.has_body = true;
        }
        if (!*line.next || (document->has_pages && line.next[-1] == '\f')) {
            struct section ended = end_section(&outline, line.next);
            visit(&ended, data);
        }
        if (document->layout != LAYOUT_CODE || !is_preamble(line))
            opening = line.next;
        outline.previous = line;
        outline.line = outline.following;
    }
    buf_release(&outline.path);
}
