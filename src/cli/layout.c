#include "cli/layout.h"

#include <stdbool.h>
#include <string.h>

#define BLANKS " \t"

struct word {
    size_t length;
    size_t width;
};

struct wrapper {
    struct arena *arena;
    struct buf lines; /* of const char * */
    struct buf line;
    size_t used;
    size_t width;
    unsigned styles; /* a bit for each mark in force */
};

size_t layout_width(const char *text)
{
    size_t width = 0;
    for (struct glyph glyph; *text; text += glyph.length) {
        glyph = glyph_at(text);
        width += glyph.width;
    }
    return width;
}

/* Scripts of wide characters put no spaces between words, so each such character is one. */
static struct word word_at(const char *text)
{
    struct word word = {0};
    bool wide = false;
    while (!strchr(BLANKS "\n", text[word.length])) {
        struct glyph glyph = glyph_at(text + word.length);
        if (word.width && (glyph.width > 1 || (wide && glyph.width)))
            break;
        wide |= glyph.width > 1;
        word.length += glyph.length;
        word.width += glyph.width;
    }
    return word;
}

size_t layout_widest_word(const char *text)
{
    size_t widest = 0;
    while (*(text += strspn(text, BLANKS "\n"))) {
        struct word word = word_at(text);
        widest = MAX(widest, word.width);
        text += word.length;
    }
    return widest;
}

void layout_repeat(struct buf *out, const char *text, size_t count)
{
    while (count--)
        buf_puts(out, text);
}

void layout_end_line(struct buf *out)
{
    while (out->length && out->data[out->length - 1] == ' ')
        buf_truncate(out, out->length - 1);
    buf_putc(out, '\n');
}

void layout_pad(struct buf *out, const char *text, size_t width, char align)
{
    size_t used = layout_width(text);
    size_t spare = width - MIN(used, width);
    size_t before = align == 'r' ? spare : align == 'c' ? spare / 2 : 0;
    layout_repeat(out, " ", before);
    buf_puts(out, text);
    layout_repeat(out, " ", spare - before);
}

const char *layout_cut(struct arena *arena, const char *text, size_t width)
{
    bool fits = layout_width(text) <= width;
    struct buf out = {0};
    for (size_t used = fits ? 0 : 1; *text;) {
        struct glyph glyph = glyph_at(text);
        used += glyph.width;
        if (used > width)
            break;
        buf_add(&out, *text == '\n' || *text == '\t' ? " " : text, glyph.length);
        text += glyph.length;
    }
    if (!fits && width)
        buf_puts(&out, "…" PLAIN);
    return buf_finish(&out, arena);
}

static void break_line(struct wrapper *wrapper)
{
    if (wrapper->styles)
        buf_puts(&wrapper->line, PLAIN);
    const char *line = buf_finish(&wrapper->line, wrapper->arena);
    buf_add(&wrapper->lines, &line, sizeof line);
    wrapper->used = 0;
    for (unsigned mark = 1; wrapper->styles >> mark; mark++)
        if (wrapper->styles >> mark & 1)
            buf_putc(&wrapper->line, (char)(FIRST_MARK + mark));
}

static void add_word(struct wrapper *wrapper, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        struct glyph glyph = glyph_at(text);
        if (wrapper->used && glyph.width && wrapper->used + glyph.width > wrapper->width)
            break_line(wrapper);
        if (glyph.kind == GLYPH_MARK)
            wrapper->styles = glyph.code ? wrapper->styles | 1U << glyph.code : 0;
        buf_add(&wrapper->line, text, glyph.length);
        wrapper->used += glyph.width;
        text += glyph.length;
    }
}

const char **layout_wrap(struct arena *arena, const char *text, size_t width)
{
    struct wrapper wrapper = {.arena = arena, .width = width};
    while (*text) {
        size_t spaces = strspn(text, BLANKS);
        text += spaces;
        struct word word = word_at(text);
        if (wrapper.used + spaces + word.width <= width) {
            layout_repeat(&wrapper.line, " ", word.length ? spaces : 0);
            wrapper.used += spaces;
        } else if (wrapper.used && word.width) {
            break_line(&wrapper);
        }
        add_word(&wrapper, text, word.length);
        text += word.length;
        if (*text == '\n' && *++text)
            break_line(&wrapper);
    }
    break_line(&wrapper);
    buf_release(&wrapper.line);

    const char **lines = arena_alloc(arena, wrapper.lines.length + sizeof *lines);
    memcpy(lines, buf_text(&wrapper.lines), wrapper.lines.length);
    buf_release(&wrapper.lines);
    return lines;
}

void layout_hang(struct buf *out, const char *first, const char *rest, const char *text,
                 size_t width)
{
    struct arena *scratch = arena_new();
    size_t first_width = layout_width(first), rest_width = layout_width(rest);
    size_t indent = MAX(first_width, rest_width);
    const char **lines = layout_wrap(scratch, text, width - MIN(indent, width));
    for (size_t i = 0; lines[i]; i++)
        buf_printf(out, "%s%s\n", i ? rest : first, lines[i]);
    arena_free(scratch);
}
