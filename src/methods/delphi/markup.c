#include "methods/delphi/markup.h"

#include <md4c.h>
#include <string.h>
#include <strings.h>

#include "base/buf.h"
#include "base/str.h"

/* md4c is slow on some very large texts, which are then shown as they were written. */
#define MOST_PARSED (256 * KIB)

enum {
    MOST_DEPTH = 8
};

struct writer {
    struct buf out;
    size_t depth;                 /* of lists */
    unsigned numbers[MOST_DEPTH]; /* of each list's next item, or 0 for bullets */
    size_t link_start;
};

bool markup_is_web_address(const char *url, size_t length)
{
    return length > strlen("https://") && (!strncasecmp(url, "https://", strlen("https://")) ||
                                           !strncasecmp(url, "http://", strlen("http://")));
}

static void add_escaped(struct buf *out, const char *text, size_t length)
{
    static const char special[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    for (size_t i = 0; i < length; i++) {
        const char *found = memchr(special, text[i], COUNT(entities));
        if (found)
            buf_puts(out, entities[found - special]);
        else
            buf_putc(out, text[i]);
    }
}

static const char *block_tag(MD_BLOCKTYPE type, const void *detail)
{
    static const char *const headings[] = {"h1", "h2", "h3", "h4", "h5", "h6"};
    static const char *const tags[] = {
        [MD_BLOCK_QUOTE] = "blockquote",
        [MD_BLOCK_UL] = "ul",
        [MD_BLOCK_OL] = "ol",
        [MD_BLOCK_LI] = "li",
        [MD_BLOCK_CODE] = "pre",
        [MD_BLOCK_P] = "p",
        [MD_BLOCK_TABLE] = "table",
        [MD_BLOCK_TR] = "tr",
        [MD_BLOCK_TH] = "th",
        [MD_BLOCK_TD] = "td",
    };
    if (type == MD_BLOCK_H)
        return headings[((const MD_BLOCK_H_DETAIL *)detail)->level - 1];
    return type < COUNT(tags) ? tags[type] : NULL;
}

static const char *span_tag(MD_SPANTYPE type, const void *detail)
{
    const MD_SPAN_A_DETAIL *link = detail;
    if (type == MD_SPAN_A)
        return markup_is_web_address(link->href.text, link->href.size) ? "a" : NULL;
    if (type == MD_SPAN_CODE)
        return "code";
    return type == MD_SPAN_EM ? "em" : type == MD_SPAN_STRONG ? "strong" : NULL;
}

static int add_tag(struct writer *writer, const char *form, const char *tag)
{
    if (tag)
        buf_printf(&writer->out, form, tag);
    return 0;
}

static int html_enter_block(MD_BLOCKTYPE type, void *detail, void *writer)
{
    return add_tag(writer, "<%s>", block_tag(type, detail));
}

static int html_leave_block(MD_BLOCKTYPE type, void *detail, void *writer)
{
    return add_tag(writer, "</%s>\n", block_tag(type, detail));
}

static int html_enter_span(MD_SPANTYPE type, void *detail, void *data)
{
    struct writer *writer = data;
    const char *tag = span_tag(type, detail);
    if (!str_eq(tag, "a"))
        return add_tag(writer, "<%s>", tag);
    const MD_SPAN_A_DETAIL *link = detail;
    buf_puts(&writer->out, "<a rel=\"nofollow noreferrer\" href=\"");
    add_escaped(&writer->out, link->href.text, link->href.size);
    buf_puts(&writer->out, "\">");
    return 0;
}

static int html_leave_span(MD_SPANTYPE type, void *detail, void *writer)
{
    return add_tag(writer, "</%s>", span_tag(type, detail));
}

static int html_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *data)
{
    struct writer *writer = data;
    if (type == MD_TEXT_BR)
        buf_puts(&writer->out, "<br>");
    add_escaped(&writer->out, text, size);
    return 0;
}

static void end_line(struct buf *out)
{
    if (out->length && out->data[out->length - 1] != '\n')
        buf_putc(out, '\n');
}

static int text_enter_block(MD_BLOCKTYPE type, void *detail, void *data)
{
    struct writer *writer = data;
    if (type == MD_BLOCK_UL || type == MD_BLOCK_OL)
        writer->numbers[++writer->depth % MOST_DEPTH] =
            type == MD_BLOCK_OL ? ((const MD_BLOCK_OL_DETAIL *)detail)->start : 0;
    if (type != MD_BLOCK_LI)
        return 0;
    unsigned *number = &writer->numbers[writer->depth % MOST_DEPTH];
    end_line(&writer->out);
    buf_printf(&writer->out, "%*s", (int)(MIN(writer->depth, MOST_DEPTH) - 1) * 3, "");
    if (*number)
        buf_printf(&writer->out, "%u. ", (*number)++);
    else
        buf_puts(&writer->out, "- ");
    return 0;
}

static int text_leave_block(MD_BLOCKTYPE type, void *detail, void *data)
{
    (void)detail;
    struct writer *writer = data;
    writer->depth -= type == MD_BLOCK_UL || type == MD_BLOCK_OL;
    if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) {
        buf_putc(&writer->out, '\t');
        return 0;
    }
    end_line(&writer->out);
    bool is_inner = writer->depth || type == MD_BLOCK_TR || type == MD_BLOCK_THEAD;
    if (!is_inner && !str_ends(buf_text(&writer->out), "\n\n"))
        buf_putc(&writer->out, '\n');
    return 0;
}

static int text_enter_span(MD_SPANTYPE type, void *detail, void *data)
{
    (void)detail;
    struct writer *writer = data;
    if (type == MD_SPAN_A)
        writer->link_start = writer->out.length;
    return 0;
}

/* A link's address follows its words, unless they are the address. */
static int text_leave_span(MD_SPANTYPE type, void *detail, void *data)
{
    struct writer *writer = data;
    const MD_SPAN_A_DETAIL *link = detail;
    if (str_eq(span_tag(type, detail), "a") &&
        strncmp(buf_text(&writer->out) + writer->link_start, link->href.text, link->href.size))
        buf_printf(&writer->out, " (%.*s)", (int)link->href.size, link->href.text);
    return 0;
}

static int text_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *data)
{
    (void)type;
    struct writer *writer = data;
    buf_add(&writer->out, text, size);
    return 0;
}

static const char *convert(struct arena *arena, const char *markdown, MD_PARSER parser)
{
    struct writer writer = {0};
    size_t length = strlen(markdown);
    parser.flags = MD_FLAG_NOHTML | MD_FLAG_TABLES;
    if (length > MOST_PARSED || md_parse(markdown, (MD_SIZE)length, &parser, &writer)) {
        buf_truncate(&writer.out, 0);
        parser.text(MD_TEXT_NORMAL, markdown, (MD_SIZE)length, &writer);
    }
    return buf_finish(&writer.out, arena);
}

const char *markup_to_html(struct arena *arena, const char *markdown)
{
    return convert(arena, markdown,
                   (MD_PARSER){.enter_block = html_enter_block,
                               .leave_block = html_leave_block,
                               .enter_span = html_enter_span,
                               .leave_span = html_leave_span,
                               .text = html_text});
}

const char *markup_to_text(struct arena *arena, const char *markdown)
{
    return convert(arena, markdown,
                   (MD_PARSER){.enter_block = text_enter_block,
                               .leave_block = text_leave_block,
                               .enter_span = text_enter_span,
                               .leave_span = text_leave_span,
                               .text = text_text});
}
