/* Columns of text that fit a width. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include <stdbool.h>

#include "base/arena.h"
#include "base/buf.h"

/* Set the first two fields and zero the rest. */
struct table {
    const char *align; /* a letter for each column: l, c or r */
    bool has_header;   /* the first row names the columns */
    struct buf cells;
};

/* Adds the next cell, row by row. The text is borrowed until table_finish(); NULL is empty. */
void table_add(struct table *table, const char *cell);

void table_add_cells(struct table *table, const char *const *cells, size_t count);

#define table_row(table, ...) \
    table_add_cells(table, (const char *[]){__VA_ARGS__}, COUNT(((const char *[]){__VA_ARGS__})))

/*
 * The table's lines, and the end of the table. The widest columns wrap to fit; where that would
 * break words, each row becomes a block with a line for each cell.
 */
const char *table_finish(struct table *table, struct arena *arena, size_t width);

#endif
