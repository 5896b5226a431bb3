/* For the store's own files: running statements. Values are always bound, never spliced. */
#ifndef STORE_SQL_H
#define STORE_SQL_H

#include <sqlite3.h>

#include "base/json.h"
#include "store/store.h"

struct store {
    sqlite3 *db;
    char *path;
    int most_waits; /* for a lock */
    struct prepared *prepared;
};

struct sql_value {
    enum {
        SQL_END,
        SQL_TEXT,
        SQL_INT,
        SQL_BLOB
    } type;
    const char *text; /* NULL binds NULL */
    int64_t number;   /* for a blob, its size */
    const void *bytes;
};

#define TEXT(value)                       \
    {                                     \
        .type = SQL_TEXT, .text = (value) \
    }
#define INT(value)                                  \
    {                                               \
        .type = SQL_INT, .number = (int64_t)(value) \
    }
#define BLOB(value, size)                                             \
    {                                                                 \
        .type = SQL_BLOB, .bytes = (value), .number = (int64_t)(size) \
    }
#define VALUES(...) ((const struct sql_value[]){__VA_ARGS__, {.type = SQL_END}})

/* `sql` must be a string literal: its address names the prepared statement. `values` may be NULL.
 */
int sql_run(struct store *store, const char *sql, const struct sql_value *values,
            struct error *err);

/* Hands over each row in turn, for blobs and for more rows than should be held at once. */
int sql_each(struct store *store, const char *sql, const struct sql_value *values,
             void (*on_row)(sqlite3_stmt *row, void *data), void *data, struct error *err);

/* The rows as an array of objects keyed by column name, owned by the arena. */
json_t *sql_rows(struct store *store, struct arena *arena, const char *sql,
                 const struct sql_value *values, struct error *err);

/* The first column of the first row, or 0 if there is none. */
int sql_number(struct store *store, const char *sql, const struct sql_value *values,
               int64_t *number, struct error *err);

/* Several statements, with no values. */
int sql_script(struct store *store, const char *sql, struct error *err);

/* Turns the connection's last failure into an error with a remedy, and returns -1. */
int sql_fail(struct store *store, struct error *err);

void sql_forget_prepared(struct store *store);

#endif
