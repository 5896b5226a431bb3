/* Tables as spreadsheets save them: RFC 4180, with any separator, forgiving stray quotes. */
#ifndef BASE_CSV_H
#define BASE_CSV_H

#include "base/json.h"

/* Set the first two fields and zero the rest. */
struct csv {
    const char *at; /* text with LF line ends, as text_decode() gives */
    char separator;
    size_t line; /* on which the last row that was read began, from 1 */
    size_t lines_read;
};

/*
 * Adds the next row's cells to the array `cells`, as strings. Only unquoted cells are trimmed.
 * Gives 1 for a row and 0 at the end. A failure's message is a clause, for the caller to say where.
 */
int csv_next(struct csv *csv, json_t *cells, struct error *err);

#endif
