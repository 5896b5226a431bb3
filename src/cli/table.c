#include "cli/table.h"

#include <string.h>

#include "cli/layout.h"

#define GUTTER "  "

/* A longer word, such as a URL, may be broken rather than decide the whole table's shape. */
#define LONGEST_WHOLE_WORD ((size_t)32)

struct column {
    size_t width;
    size_t least;
    const char **lines; /* what is left to print of the current cell */
};

struct grid {
    struct arena *arena;
    const struct table *table;
    const char **cells;
    struct column *columns;
    size_t column_count;
    size_t row_count;
    struct buf out;
};

void table_add(struct table *table, const char *cell)
{
    cell = cell ? cell : "";
    buf_add(&table->cells, &cell, sizeof cell);
}

void table_add_cells(struct table *table, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        table_add(table, cells[i]);
}

static const char *cell_at(const struct grid *grid, size_t row, size_t column)
{
    return grid->cells[row * grid->column_count + column];
}

static void measure(struct grid *grid, size_t width)
{
    for (size_t i = 0; i < grid->column_count; i++) {
        struct column *column = &grid->columns[i];
        for (size_t row = 0; row < grid->row_count; row++) {
            size_t whole = layout_width(cell_at(grid, row, i));
            size_t word = layout_widest_word(cell_at(grid, row, i));
            column->width = MAX(column->width, MIN(whole, width));
            column->least = MAX(column->least, MIN(word, LONGEST_WHOLE_WORD));
        }
    }
}

/* Narrows the widest columns that can wrap. False if the table still does not fit. */
static bool fit(struct grid *grid, size_t width)
{
    size_t gutters = (grid->column_count - 1) * strlen(GUTTER);
    if (gutters >= width)
        return false;
    size_t total = gutters;
    for (size_t i = 0; i < grid->column_count; i++)
        total += grid->columns[i].width;

    for (; total > width; total--) {
        struct column *widest = NULL;
        for (size_t i = 0; i < grid->column_count; i++) {
            struct column *column = &grid->columns[i];
            if (column->width > column->least && (!widest || column->width > widest->width))
                widest = column;
        }
        if (!widest)
            return false;
        widest->width--;
    }
    return true;
}

/* Prints the next line of each cell, and says whether any has more. */
static bool print_line(struct grid *grid)
{
    bool more = false;
    for (size_t i = 0; i < grid->column_count; i++) {
        struct column *column = &grid->columns[i];
        const char *line = *column->lines ? *column->lines++ : "";
        layout_pad(&grid->out, line, column->width, grid->table->align[i]);
        buf_puts(&grid->out, GUTTER);
        more |= *column->lines != NULL;
    }
    layout_end_line(&grid->out);
    return more;
}

static void print_row(struct grid *grid, size_t row)
{
    for (size_t i = 0; i < grid->column_count; i++) {
        const char *cell = cell_at(grid, row, i);
        if (row == 0 && grid->table->has_header && *cell)
            cell = arena_printf(grid->arena, BOLD "%s" PLAIN, cell);
        grid->columns[i].lines = layout_wrap(grid->arena, cell, grid->columns[i].width);
    }
    while (print_line(grid))
        continue;
}

static void print_block(struct grid *grid, size_t row, size_t width)
{
    bool named = grid->table->has_header && row > 0;
    buf_separate(&grid->out, named ? "\n" : "");
    for (size_t i = 0; i < grid->column_count; i++) {
        const char *name = cell_at(grid, 0, i), *cell = cell_at(grid, row, i);
        if (!*cell)
            continue;
        if (named && *name)
            cell = arena_printf(grid->arena, BOLD "%s:" PLAIN " %s", name, cell);
        layout_hang(&grid->out, named || i == 0 ? "" : "    ", "    ", cell, width);
    }
}

const char *table_finish(struct table *table, struct arena *arena, size_t width)
{
    struct grid grid = {.arena = arena, .table = table, .column_count = strlen(table->align)};
    grid.row_count = table->cells.length / sizeof *grid.cells / MAX(grid.column_count, 1);
    grid.cells = (const char **)(void *)buf_finish(&table->cells, arena);
    grid.columns = arena_array(arena, grid.column_count, sizeof *grid.columns);
    if (!grid.column_count)
        return "";

    measure(&grid, width);
    bool fits = fit(&grid, width);
    for (size_t row = 0; row < grid.row_count; row++) {
        if (fits)
            print_row(&grid, row);
        else if (row > 0 || !table->has_header || grid.row_count == 1)
            print_block(&grid, row, width);
    }
    return buf_finish(&grid.out, arena);
}
