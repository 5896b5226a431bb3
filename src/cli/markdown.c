#include "cli/markdown.h"

#include <string.h>

#include "base/str.h"
#include "cli/inline.h"
#include "cli/layout.h"
#include "cli/table.h"

#define QUOTE_BAR DIM "│" PLAIN " "

/* No answer is this long, and md4c is slow on some large texts: past it, the text is left as is. */
#define MOST_MARKDOWN (256 * KIB)

/* Short rows are padded, so a small text can stand for a vast table. */
#define MOST_CELLS ((size_t)20000)

/* The document, a quote, a list or an item. */
struct container {
    struct container *parent;
    const char *indent; /* all that goes before each of its lines */
    bool is_tight;      /* no blank lines between its blocks */
    bool is_ordered;
    unsigned next_number;
};

struct page {
    struct arena *arena;
    size_t width;
    struct buf out;
    struct inline_text line;
    struct container *container;
    const char *opening; /* replaces the indent on the next line: it holds an item's bullet */
    bool wants_gap;
    struct table table;
    struct buf align;
    size_t cell_count;
};

static const char *take_indent(struct page *page)
{
    const char *indent = page->opening ? page->opening : page->container->indent;
    page->opening = NULL;
    return indent;
}

static const char *take_text(struct page *page)
{
    return buf_finish(&page->line.text, page->arena);
}

static size_t room(const struct page *page)
{
    size_t indent = layout_width(page->container->indent);
    return page->width - MIN(indent, page->width);
}

static void print_empty_line(struct page *page)
{
    buf_puts(&page->out, take_indent(page));
    layout_end_line(&page->out);
}

static void print_text(struct page *page)
{
    if (page->line.text.length)
        layout_hang(&page->out, take_indent(page), page->container->indent, take_text(page),
                    page->width);
}

/* Lines that are laid out already. */
static void print_lines(struct page *page, const char *before, const char *text, const char *after)
{
    while (*text) {
        int length = (int)strcspn(text, "\n");
        buf_printf(&page->out, "%s%s%.*s%s\n", take_indent(page), before, length, text, after);
        text += length + (text[length] == '\n');
    }
}

static void print_rule(struct page *page)
{
    struct buf rule = {0};
    layout_repeat(&rule, "─", room(page));
    print_lines(page, DIM, buf_finish(&rule, page->arena), PLAIN);
}

static struct container *push(struct page *page, const char *first, const char *rest)
{
    struct container *parent = page->container;
    struct container *container = arena_alloc(page->arena, sizeof *container);
    *container = (struct container){.parent = parent, .indent = parent->indent};
    /* Deep nesting stops moving right, so that the text keeps half the window. */
    if (room(page) > page->width / 2) {
        container->indent = arena_printf(page->arena, "%s%s", parent->indent, rest);
        if (*first)
            page->opening = arena_printf(page->arena, "%s%s", take_indent(page), first);
    } else if (!str_eq(first, rest)) {
        page->opening = arena_printf(page->arena, "%s%s", parent->indent, first);
    }
    page->container = container;
    return container;
}

static void pop(struct page *page)
{
    if (page->opening)
        print_empty_line(page);
    if (page->container->parent)
        page->container = page->container->parent;
}

static void enter_numbered_list(struct page *page, const MD_BLOCK_OL_DETAIL *detail)
{
    struct container *list = push(page, "", "");
    list->is_tight = detail->is_tight;
    list->is_ordered = true;
    list->next_number = detail->start;
}

static void enter_item(struct page *page, const MD_BLOCK_LI_DETAIL *detail)
{
    struct container *list = page->container;
    const char *bullet =
        list->is_ordered ? arena_printf(page->arena, "%u. ", list->next_number++) : "• ";
    if (detail->is_task)
        bullet = arena_printf(page->arena, "%s[%c] ", bullet, detail->task_mark);
    const char *under = arena_printf(page->arena, "%*s", (int)layout_width(bullet), "");
    push(page, bullet, under)->is_tight = list->is_tight;
}

static void enter_heading(struct page *page, const MD_BLOCK_H_DETAIL *detail)
{
    inline_set_style(&page->line, detail->level <= 2 ? BOLD CYAN : BOLD);
    if (!page->line.has_colour)
        buf_printf(&page->line.text, "%.*s ", (int)detail->level, "######");
}

static void enter_header_cell(struct page *page, const MD_BLOCK_TD_DETAIL *detail)
{
    MD_ALIGN align = detail->align;
    buf_puts(&page->align, align == MD_ALIGN_RIGHT ? "r" : align == MD_ALIGN_CENTER ? "c" : "l");
    inline_set_style(&page->line, BOLD);
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *data)
{
    struct page *page = data;
    print_text(page); /* an item of a tight list has text outside any paragraph */
    if (page->wants_gap)
        print_empty_line(page);
    page->wants_gap = false;

    if (type == MD_BLOCK_QUOTE)
        push(page, QUOTE_BAR, QUOTE_BAR);
    else if (type == MD_BLOCK_UL)
        push(page, "", "")->is_tight = ((const MD_BLOCK_UL_DETAIL *)detail)->is_tight;
    else if (type == MD_BLOCK_OL)
        enter_numbered_list(page, detail);
    else if (type == MD_BLOCK_LI)
        enter_item(page, detail);
    else if (type == MD_BLOCK_H)
        enter_heading(page, detail);
    else if (type == MD_BLOCK_TH)
        enter_header_cell(page, detail);
    return 0;
}

/* A bar in a cell is written with a backslash, which md4c leaves in place inside code. */
static void add_cell(struct page *page)
{
    page->cell_count++;
    table_add(&page->table, str_replace(page->arena, take_text(page), "\\|", "|"));
}

static void print_table(struct page *page)
{
    page->table.align = buf_finish(&page->align, page->arena);
    print_lines(page, "", table_finish(&page->table, page->arena, room(page)), "");
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *data)
{
    struct page *page = data;
    (void)detail;
    if (type == MD_BLOCK_H || type == MD_BLOCK_TH)
        inline_set_style(&page->line, NULL);

    if (type == MD_BLOCK_TH || type == MD_BLOCK_TD)
        add_cell(page);
    else if (type == MD_BLOCK_TABLE)
        print_table(page);
    else if (type == MD_BLOCK_CODE)
        print_lines(page, "    " CYAN, take_text(page), PLAIN);
    else if (type == MD_BLOCK_HR)
        print_rule(page);
    else
        print_text(page);

    if (type == MD_BLOCK_QUOTE || type == MD_BLOCK_UL || type == MD_BLOCK_OL || type == MD_BLOCK_LI)
        pop(page);
    bool inside_table = page->align.length > 0;
    page->wants_gap = !inside_table && !page->container->is_tight;
    return page->cell_count > MOST_CELLS ? -1 : 0;
}

static int enter_span(MD_SPANTYPE type, void *detail, void *data)
{
    (void)detail;
    inline_enter(&((struct page *)data)->line, type);
    return 0;
}

static int leave_span(MD_SPANTYPE type, void *detail, void *data)
{
    inline_leave(&((struct page *)data)->line, type, detail);
    return 0;
}

static int add_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *data)
{
    inline_add(&((struct page *)data)->line, type, text, size);
    return 0;
}

const char *markdown_render(struct arena *arena, const char *markdown, size_t width,
                            bool has_colour)
{
    static const MD_PARSER parser = {
        .flags = MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | MD_FLAG_TASKLISTS | MD_FLAG_NOHTML,
        .enter_block = enter_block,
        .leave_block = leave_block,
        .enter_span = enter_span,
        .leave_span = leave_span,
        .text = add_text,
    };
    struct container document = {.indent = ""};
    struct page page = {
        .arena = arena,
        .width = width,
        .line.has_colour = has_colour,
        .container = &document,
        .table.has_header = true,
    };
    size_t length = strlen(markdown);
    bool parsed = length <= MOST_MARKDOWN && !md_parse(markdown, (MD_SIZE)length, &parser, &page);
    buf_release(&page.line.text);
    buf_release(&page.table.cells);
    buf_release(&page.align);
    const char *lines = buf_finish(&page.out, arena);
    return parsed ? lines : markdown;
}
