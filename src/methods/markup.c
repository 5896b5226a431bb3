#include "methods/markup.h"

#include <md4c.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#include "base/str.h"

/* md4c's time can grow with the square of the marks in a paragraph, so their squares are bounded.
 */
#define MOST_PARSED (256 * KIB)
#define MOST_TANGLE UINT64_C(25000000)

enum {
    MOST_DEPTH = 8,    /* of the indentation of lists in plain text */
    MOST_NESTING = 48, /* of elements */
    MOST_GROWTH = 16   /* a link's reference, or a table's width, can multiply a text */
};

struct writer {
    struct buf out;
    size_t limit; /* of the output */

    unsigned top_level;
    size_t nesting;
    const char *open[MOST_NESTING]; /* NULL for what has no element */

    size_t depth;                 /* of lists */
    unsigned numbers[MOST_DEPTH]; /* of each list's next item, or 0 for bullets */
    size_t link_start;
};

bool markup_is_web_address(const char *url, size_t length)
{
    return length > strlen("https://") && (!strncasecmp(url, "https://", strlen("https://")) ||
                                           !strncasecmp(url, "http://", strlen("http://")));
}

static bool is_web_address(const MD_ATTRIBUTE *address)
{
    return markup_is_web_address(address->text, address->size);
}

void markup_escape(struct buf *out, const char *text, size_t length)
{
    static const char special[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    size_t start = 0;
    for (size_t i = 0; i < length; i++) {
        const char *found = memchr(special, text[i], COUNT(entities));
        if (!found)
            continue;
        buf_add(out, text + start, i - start);
        buf_puts(out, entities[found - special]);
        start = i + 1;
    }
    buf_add(out, text + start, length - start);
}

/* What a callback returns: a failure ends the parse. */
static int check_growth(const struct writer *writer)
{
    return writer->out.length > writer->limit ? -1 : 0;
}

static const char *block_tag(const struct writer *writer, MD_BLOCKTYPE type, const void *detail)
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
        [MD_BLOCK_THEAD] = "thead",
        [MD_BLOCK_TBODY] = "tbody",
        [MD_BLOCK_TR] = "tr",
        [MD_BLOCK_TH] = "th",
        [MD_BLOCK_TD] = "td",
    };
    if (type != MD_BLOCK_H)
        return type < COUNT(tags) ? tags[type] : NULL;
    size_t level = ((const MD_BLOCK_H_DETAIL *)detail)->level + writer->top_level - 1;
    return headings[MIN(level, COUNT(headings)) - 1];
}

static void add_attributes(struct buf *out, MD_BLOCKTYPE type, const void *detail)
{
    const MD_BLOCK_OL_DETAIL *list = detail;
    const MD_BLOCK_TD_DETAIL *cell = detail;
    const MD_BLOCK_LI_DETAIL *item = detail;
    if (type == MD_BLOCK_OL && list->start != 1)
        buf_printf(out, " start=\"%u\"", list->start);
    if ((type == MD_BLOCK_TH || type == MD_BLOCK_TD) && cell->align >= MD_ALIGN_CENTER)
        buf_printf(out, " align=\"%s\"", cell->align == MD_ALIGN_RIGHT ? "right" : "center");
    if (type == MD_BLOCK_LI && item->is_task)
        buf_puts(out, " class=\"task\"");
    /* These may scroll sideways, which a keyboard must be able to do. */
    if (type == MD_BLOCK_CODE || type == MD_BLOCK_TABLE)
        buf_puts(out, " tabindex=\"0\"");
}

/* Elements are closed from a stack, so they balance whatever the parser makes of the text. */
static int push(struct writer *writer, const char *tag)
{
    if (writer->nesting == MOST_NESTING)
        return -1;
    writer->open[writer->nesting++] = tag;
    return check_growth(writer);
}

static int pop(struct writer *writer, const char *after)
{
    const char *tag = writer->nesting ? writer->open[--writer->nesting] : NULL;
    if (tag)
        buf_printf(&writer->out, "</%s>%s", tag, after);
    return check_growth(writer);
}

static int html_enter_block(MD_BLOCKTYPE type, void *detail, void *data)
{
    struct writer *writer = data;
    const char *tag = block_tag(writer, type, detail);
    const MD_BLOCK_LI_DETAIL *item = detail;
    if (tag) {
        buf_printf(&writer->out, "<%s", tag);
        add_attributes(&writer->out, type, detail);
        buf_putc(&writer->out, '>');
    }
    if (type == MD_BLOCK_HR)
        buf_puts(&writer->out, "<hr>\n");
    if (type == MD_BLOCK_LI && item->is_task)
        buf_puts(&writer->out, item->task_mark == ' ' ? "☐ " : "☑ ");
    return push(writer, tag);
}

static int html_leave_block(MD_BLOCKTYPE type, void *detail, void *data)
{
    (void)detail;
    struct writer *writer = data;
    while (type == MD_BLOCK_DOC && writer->nesting > 1)
        pop(writer, "");
    return pop(writer, "\n");
}

static int html_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *data)
{
    struct writer *writer = data;
    if (type == MD_TEXT_BR)
        buf_puts(&writer->out, "<br>");
    /* A browser reads an entity as text, whichever character it stands for. */
    size_t kept = type == MD_TEXT_ENTITY;
    buf_add(&writer->out, text, kept);
    markup_escape(&writer->out, text + kept, size - kept);
    return check_growth(writer);
}

static int open_link(struct writer *writer, const MD_ATTRIBUTE *address)
{
    bool is_link = is_web_address(address);
    for (size_t i = 0; i < writer->nesting; i++)
        is_link = is_link && !str_eq(writer->open[i], "a");
    if (!is_link)
        return push(writer, NULL);
    buf_puts(&writer->out, "<a rel=\"nofollow noreferrer\" target=\"_blank\" href=\"");
    for (const MD_OFFSET *at = address->substr_offsets; *at < address->size; at++)
        html_text(address->substr_types[at - address->substr_offsets], address->text + at[0],
                  at[1] - at[0], writer);
    buf_puts(&writer->out, "\">");
    return push(writer, "a");
}

static int html_enter_span(MD_SPANTYPE type, void *detail, void *data)
{
    static const char *const tags[] = {
        [MD_SPAN_EM] = "em",
        [MD_SPAN_STRONG] = "strong",
        [MD_SPAN_CODE] = "code",
        [MD_SPAN_DEL] = "del",
    };
    struct writer *writer = data;
    if (type == MD_SPAN_A)
        return open_link(writer, &((const MD_SPAN_A_DETAIL *)detail)->href);
    if (type == MD_SPAN_IMG) {
        int status = open_link(writer, &((const MD_SPAN_IMG_DETAIL *)detail)->src);
        buf_puts(&writer->out, "[image] ");
        return status;
    }
    const char *tag = type < COUNT(tags) ? tags[type] : NULL;
    if (tag)
        buf_printf(&writer->out, "<%s>", tag);
    return push(writer, tag);
}

static int html_leave_span(MD_SPANTYPE type, void *detail, void *writer)
{
    (void)type;
    (void)detail;
    return pop(writer, "");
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
    if (type == MD_SPAN_A && is_web_address(&link->href) &&
        strncmp(buf_text(&writer->out) + writer->link_start, link->href.text, link->href.size))
        buf_printf(&writer->out, " (%.*s)", (int)link->href.size, link->href.text);
    return check_growth(writer);
}

static int text_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *data)
{
    (void)type;
    struct writer *writer = data;
    buf_add(&writer->out, text, size);
    return 0;
}

static bool is_tangled(const char *markdown)
{
    uint64_t tangle = 0, marks = 0;
    for (const char *at = markdown; *at; at++) {
        if (at[0] == '\n' && at[1] == '\n')
            marks = 0;
        else if (strchr("[]<*_~`|", *at))
            tangle += 2 * marks++ + 1;
    }
    return tangle > MOST_TANGLE;
}

/* If it gives false, the output is empty. */
static bool convert(struct writer *writer, const char *markdown, MD_PARSER parser)
{
    size_t length = strlen(markdown);
    parser.flags |= MD_FLAG_NOHTML | MD_FLAG_TABLES;
    writer->limit = length * MOST_GROWTH + 4 * KIB;
    if (length <= MOST_PARSED && !is_tangled(markdown) &&
        !md_parse(markdown, (MD_SIZE)length, &parser, writer))
        return true;
    buf_release(&writer->out);
    return false;
}

const char *markup_to_html(struct arena *arena, const char *markdown, unsigned top_level)
{
    struct writer writer = {.top_level = top_level};
    if (!convert(&writer, markdown,
                 (MD_PARSER){.flags = MD_FLAG_TASKLISTS | MD_FLAG_STRIKETHROUGH,
                             .enter_block = html_enter_block,
                             .leave_block = html_leave_block,
                             .enter_span = html_enter_span,
                             .leave_span = html_leave_span,
                             .text = html_text})) {
        buf_puts(&writer.out, "<pre class=\"plain\">");
        markup_escape(&writer.out, markdown, strlen(markdown));
        buf_puts(&writer.out, "</pre>\n");
    }
    return buf_finish(&writer.out, arena);
}

const char *markup_to_text(struct arena *arena, const char *markdown)
{
    struct writer writer = {0};
    if (!convert(&writer, markdown,
                 (MD_PARSER){.enter_block = text_enter_block,
                             .leave_block = text_leave_block,
                             .enter_span = text_enter_span,
                             .leave_span = text_leave_span,
                             .text = text_text}))
        buf_puts(&writer.out, markdown);
    return buf_finish(&writer.out, arena);
}
