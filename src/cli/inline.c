#include "cli/inline.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/str.h"
#include "base/utf8.h"
#include "cli/glyph.h"

static const struct {
    const char *mark;
    const char *punctuation;
} spans[MD_SPAN_DEL + 1] = {
    [MD_SPAN_EM] = {ITALIC, ""},     [MD_SPAN_STRONG] = {BOLD, ""}, [MD_SPAN_A] = {UNDERLINE, ""},
    [MD_SPAN_IMG] = {UNDERLINE, ""}, [MD_SPAN_CODE] = {CYAN, "`"},  [MD_SPAN_DEL] = {STRIKE, "~~"},
};

/* The names that turn up in prose. Any other is shown as it was written. */
static const char *const entities[][2] = {
    {"&amp;", "&"},    {"&lt;", "<"},    {"&gt;", ">"},    {"&quot;", "\""},     {"&apos;", "'"},
    {"&ndash;", "–"},  {"&mdash;", "—"}, {"&times;", "×"}, {"&rarr;", "→"},      {"&copy;", "©"},
    {"&hellip;", "…"}, {"&le;", "≤"},    {"&ge;", "≥"},    {"&nbsp;", "\u00A0"},
};

/* A control character comes out as itself, for the console to defuse like any other. */
static void add_character(struct buf *out, const char *number)
{
    bool hex = *number == 'x' || *number == 'X';
    long code = strtol(number + hex, NULL, hex ? 16 : 10);
    utf8proc_uint8_t bytes[4];
    if (code == '\n')
        buf_putc(out, ' ');
    else if (code > 0 && utf8proc_codepoint_valid((utf8proc_int32_t)code))
        buf_add(out, bytes, (size_t)utf8proc_encode_char((utf8proc_int32_t)code, bytes));
    else
        buf_puts(out, UTF8_REPLACEMENT);
}

static void add_entity(struct buf *out, const char *text, size_t length)
{
    if (text[1] == '#') {
        add_character(out, text + 2);
        return;
    }
    for (size_t i = 0; i < COUNT(entities); i++) {
        if (!strncmp(entities[i][0], text, length)) {
            buf_puts(out, entities[i][1]);
            return;
        }
    }
    buf_add(out, text, length);
}

static void add_text(struct buf *out, MD_TEXTTYPE type, const char *text, size_t length)
{
    if (type == MD_TEXT_ENTITY)
        add_entity(out, text, length);
    else if (type == MD_TEXT_BR || type == MD_TEXT_SOFTBR)
        buf_putc(out, type == MD_TEXT_BR ? '\n' : ' ');
    else
        buf_add(out, text, length);
}

void inline_add(struct inline_text *line, MD_TEXTTYPE type, const char *text, size_t length)
{
    add_text(&line->text, type, text, length);
}

static void restyle(struct inline_text *line)
{
    buf_printf(&line->text, PLAIN "%s", line->block_style ? line->block_style : "");
    for (size_t type = 0; type < COUNT(spans); type++)
        if (line->open[type])
            buf_puts(&line->text, spans[type].mark);
}

void inline_set_style(struct inline_text *line, const char *style)
{
    line->block_style = style;
    restyle(line);
}

void inline_enter(struct inline_text *line, MD_SPANTYPE type)
{
    if (type >= COUNT(spans))
        return;
    line->open[type]++;
    buf_puts(&line->text, spans[type].mark);
    if (!line->has_colour)
        buf_puts(&line->text, spans[type].punctuation);
    if (type == MD_SPAN_A || type == MD_SPAN_IMG)
        line->link_start = line->text.length;
}

/* A link's text could claim anything, so where it leads is always shown. */
static void add_address(struct inline_text *line, const MD_ATTRIBUTE *target)
{
    struct buf address = {0};
    for (size_t i = 0; target->size && target->substr_offsets[i] < target->size; i++) {
        MD_OFFSET start = target->substr_offsets[i], end = target->substr_offsets[i + 1];
        add_text(&address, target->substr_types[i], target->text + start, end - start);
    }
    const char *label = buf_text(&line->text) + MIN(line->link_start, line->text.length);
    const char *shown = buf_text(&address);
    if (*shown && !str_eq(label, shown + (str_starts(shown, "mailto:") ? strlen("mailto:") : 0)))
        buf_printf(&line->text, PLAIN " " DIM "(%s)", shown);
    buf_release(&address);
}

void inline_leave(struct inline_text *line, MD_SPANTYPE type, const void *detail)
{
    if (type >= COUNT(spans) || !line->open[type])
        return;
    if (type == MD_SPAN_A)
        add_address(line, &((const MD_SPAN_A_DETAIL *)detail)->href);
    else if (type == MD_SPAN_IMG)
        add_address(line, &((const MD_SPAN_IMG_DETAIL *)detail)->src);
    else if (!line->has_colour)
        buf_puts(&line->text, spans[type].punctuation);
    line->open[type]--;
    restyle(line);
}
