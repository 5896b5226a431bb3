#include "knowledge/docx_text.h"

#include <string.h>

#include "base/str.h"

#define BOX_DEPTH_LIMIT 8
#define DEEPEST_HEADING 6

/* The body, or a text box, which interrupts the paragraph that holds it. */
struct flow {
    struct buf out, paragraph;
    struct buf boxes; /* to follow the paragraph */
    struct docx_style style;
    int indent, tables;
};

struct reading {
    const json_t *styles;
    struct flow flows[BOX_DEPTH_LIMIT], *flow;
    bool in_text;
};

/* Second copies, what was deleted, earlier formatting, tab stops and pronunciation guides. */
static const char *const passed_over[] = {"Fallback", "del",  "moveFrom", "pPrChange",
                                          "rPr",      "tabs", "rt",       NULL};

static void move(struct buf *to, struct buf *from)
{
    buf_add(to, buf_text(from), from->length);
    buf_truncate(from, 0);
}

static void flatten(struct buf *text)
{
    for (size_t i = 0; i < text->length; i++)
        if (text->data[i] == '\n')
            text->data[i] = ' ';
}

static void drop_ending(struct buf *text, const char *bytes)
{
    while (text->length && strchr(bytes, text->data[text->length - 1]))
        buf_truncate(text, text->length - 1);
}

/* Indents any line that Markdown would take for a heading or a fence. */
static void add_plain(struct buf *out, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        const char *first = text + strspn(text, " \t");
        if (*first == '#' || str_starts(first, "--") || str_starts(first, "=="))
            buf_puts(out, "    ");
        else if (str_starts(first, "```") || str_starts(first, "~~~"))
            buf_putc(out, '\\');
        buf_add(out, text, length);
        text += length;
    }
}

static void write_paragraph(struct flow *flow)
{
    struct buf *out = &flow->out, *text = &flow->paragraph;
    if (flow->tables) {
        flatten(text);
        buf_printf(out, "%s ", text->data);
    } else if (flow->style.heading) {
        flatten(text);
        buf_printf(out, "%.*s %s\n\n", MIN(flow->style.heading, DEEPEST_HEADING), "######",
                   text->data);
    } else {
        if (flow->style.is_item)
            buf_printf(out, "%*s- ", 2 * flow->indent, "");
        add_plain(out, text->data);
        buf_puts(out, "\n\n");
    }
}

static void end_paragraph(struct flow *flow)
{
    drop_ending(&flow->paragraph, " \t\n");
    if (flow->paragraph.length)
        write_paragraph(flow);
    buf_truncate(&flow->paragraph, 0);
    if (flow->tables)
        flatten(&flow->boxes);
    move(&flow->out, &flow->boxes);
    flow->style = (struct docx_style){0};
    flow->indent = 0;
}

/* A note, and each reference to it, is marked with its number. */
static void start_inline(struct flow *flow, const char *name, const char **attributes)
{
    const char *id = xml_attribute(attributes, "id");
    if (str_eq(name, "tab") || str_eq(name, "ptab"))
        buf_putc(&flow->paragraph, '\t');
    else if (str_eq(name, "br") || str_eq(name, "cr"))
        buf_putc(&flow->paragraph, '\n');
    else if (str_eq(name, "noBreakHyphen"))
        buf_putc(&flow->paragraph, '-');
    else if (id && (str_eq(name, "footnote") || str_eq(name, "footnoteReference")))
        buf_printf(&flow->paragraph, "[^%s]", id);
    else if (id && (str_eq(name, "endnote") || str_eq(name, "endnoteReference")))
        buf_printf(&flow->paragraph, "[^e%s]", id);
}

static bool is_note_separator(const char *name, const char **attributes)
{
    const char *type = xml_attribute(attributes, "type");
    return (str_eq(name, "footnote") || str_eq(name, "endnote")) && type && !str_eq(type, "normal");
}

static bool on_start(void *data, const char *name, const char **attributes)
{
    struct reading *reading = data;
    struct flow *flow = reading->flow;
    const char *value = xml_attribute(attributes, "val");
    if (str_index(passed_over, name) >= 0 || is_note_separator(name, attributes))
        return false;
    if (str_eq(name, "txbxContent")) {
        if (flow == &reading->flows[BOX_DEPTH_LIMIT - 1])
            return false;
        reading->flow++;
    } else if (str_eq(name, "tbl")) {
        flow->tables++;
    } else if (str_eq(name, "tc") && flow->tables == 1) {
        buf_puts(&flow->out, "| ");
    } else if (str_eq(name, "pStyle")) {
        flow->style = docx_style_of(reading->styles, value);
    } else if (str_eq(name, "ilvl")) {
        flow->indent = value && *value >= '0' && *value <= '8' ? *value - '0' : 0;
    }
    reading->in_text = str_eq(name, "t"); /* which leaves out the codes of fields */
    docx_style_apply(&flow->style, name, value);
    start_inline(flow, name, attributes);
    return true;
}

static void on_end(void *data, const char *name)
{
    struct reading *reading = data;
    struct flow *flow = reading->flow;
    reading->in_text = false;
    if (str_eq(name, "p"))
        end_paragraph(flow);
    else if (str_eq(name, "tr") && flow->tables == 1)
        buf_puts(&flow->out, "|\n");
    else if (str_eq(name, "tbl") && --flow->tables == 0)
        buf_putc(&flow->out, '\n');
    else if (str_eq(name, "txbxContent"))
        move(&(--reading->flow)->boxes, &flow->out);
}

static void on_text(void *data, const char *text, size_t length)
{
    struct reading *reading = data;
    if (reading->in_text)
        buf_add(&reading->flow->paragraph, text, length);
}

bool docx_text_read(zip_t *zip, const char *part, const json_t *styles, struct buf *out)
{
    struct reading reading = {.styles = styles};
    reading.flow = reading.flows;
    bool whole =
        xml_read_part(zip, part, &(struct xml_reader){on_start, on_end, on_text, &reading});
    move(out, &reading.flows->out);
    for (size_t i = 0; i < BOX_DEPTH_LIMIT; i++) {
        buf_release(&reading.flows[i].out);
        buf_release(&reading.flows[i].paragraph);
        buf_release(&reading.flows[i].boxes);
    }
    return whole;
}
