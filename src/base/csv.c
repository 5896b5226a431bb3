#include "base/csv.h"

#include <string.h>

enum {
    MOST_CELLS = 16384 /* as many as a spreadsheet has columns */
};

/* Gives what follows the closing quote, or NULL if there is none. */
static const char *read_quoted(const char *quote, struct buf *cell)
{
    for (const char *at = quote + 1; *at; at++) {
        if (*at == '"' && *++at != '"')
            return at;
        buf_putc(cell, *at);
    }
    return NULL;
}

/* Gives the separator or line end that follows the cell, or NULL if a quote is never closed. */
static const char *read_cell(const char *at, char separator, struct buf *cell)
{
    const char ends[] = {separator, '\n', '\0'};
    const char *padding = separator == '\t' ? " " : " \t";
    at += strspn(at, padding);
    if (*at == '"') {
        const char *after = read_quoted(at, cell);
        if (!after)
            return NULL;
        after += strspn(after, padding);
        if (strchr(ends, *after))
            return after;
        /* Text that only begins with a quotation was typed by hand, and is meant as it stands. */
        buf_truncate(cell, 0);
    }
    const char *end = at + strcspn(at, ends), *last = end;
    while (last > at && strchr(padding, last[-1]))
        last--;
    buf_add(cell, at, (size_t)(last - at));
    return end;
}

int csv_next(struct csv *csv, json_t *cells, struct error *err)
{
    if (!*csv->at)
        return 0;
    csv->line = csv->lines_read + 1;
    for (bool more = true; more;) {
        struct buf cell = {0};
        const char *end = read_cell(csv->at, csv->separator, &cell);
        js_push(cells, js_text(buf_text(&cell)));
        buf_release(&cell);
        if (!end)
            return fail_with(err, ERROR_INVALID_INPUT, "a quote is opened and never closed");
        if (json_array_size(cells) > MOST_CELLS)
            return fail_with(err, ERROR_INVALID_INPUT, "the row has over %d cells", MOST_CELLS);
        more = *end == csv->separator;
        for (end += *end != '\0'; csv->at < end; csv->at++)
            csv->lines_read += *csv->at == '\n';
    }
    return 1;
}
