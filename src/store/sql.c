#include "store/sql.h"

#include <stdlib.h>

#include "base/alloc.h"

struct prepared {
    const char *sql;
    sqlite3_stmt *statement;
    struct prepared *next;
};

static const char *remedy(int code)
{
    switch (code) {
    case SQLITE_FULL:
    case SQLITE_IOERR:
        return "Free some disk space; `consult gc` removes old runs' text.";
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return "It has been left as it is. Move it aside to start a new one, or restore a backup.";
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        return "Another program is holding it. Close that program and try again.";
    default:
        return "Check the permissions of it and its folder, or set CONSULT_HOME to another folder.";
    }
}

int sql_fail(struct store *store, struct error *err)
{
    return fail_with(err, ERROR_INTERNAL, "Cannot use the store %s: %s. %s", store->path,
                     sqlite3_errmsg(store->db), remedy(sqlite3_errcode(store->db)));
}

static sqlite3_stmt *prepare(struct store *store, const char *sql)
{
    for (struct prepared *known = store->prepared; known; known = known->next)
        if (known->sql == sql)
            return known->statement;
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL) != SQLITE_OK)
        return NULL;
    struct prepared *added = xalloc(sizeof *added);
    *added = (struct prepared){sql, statement, store->prepared};
    store->prepared = added;
    return statement;
}

void sql_forget_prepared(struct store *store)
{
    while (store->prepared) {
        struct prepared *first = store->prepared;
        store->prepared = first->next;
        sqlite3_finalize(first->statement);
        free(first);
    }
}

static int bind_one(sqlite3_stmt *statement, int place, const struct sql_value *value)
{
    if (value->type == SQL_INT)
        return sqlite3_bind_int64(statement, place, value->number);
    if (value->type == SQL_BLOB)
        return sqlite3_bind_blob64(statement, place, value->bytes, (sqlite3_uint64)value->number,
                                   SQLITE_STATIC);
    return sqlite3_bind_text(statement, place, value->text, -1, SQLITE_STATIC);
}

static int bind(sqlite3_stmt *statement, const struct sql_value *values)
{
    int code = SQLITE_OK;
    for (int i = 0; code == SQLITE_OK && values && values[i].type != SQL_END; i++)
        code = bind_one(statement, i + 1, &values[i]);
    return code;
}

int sql_each(struct store *store, const char *sql, const struct sql_value *values,
             void (*on_row)(sqlite3_stmt *, void *), void *data, struct error *err)
{
    sqlite3_stmt *statement = prepare(store, sql);
    if (!statement)
        return sql_fail(store, err);
    int code = bind(statement, values);
    while (code == SQLITE_OK || code == SQLITE_ROW) {
        code = sqlite3_step(statement);
        if (code == SQLITE_ROW && on_row)
            on_row(statement, data);
    }
    int status = code == SQLITE_DONE ? 0 : sql_fail(store, err);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return status;
}

int sql_run(struct store *store, const char *sql, const struct sql_value *values, struct error *err)
{
    return sql_each(store, sql, values, NULL, NULL, err);
}

static void add_row(sqlite3_stmt *statement, void *rows)
{
    json_t *row = js_push(rows, json_object());
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        const char *name = sqlite3_column_name(statement, i);
        if (sqlite3_column_type(statement, i) == SQLITE_INTEGER)
            js_set_int(row, name, sqlite3_column_int64(statement, i));
        else
            js_set_str(row, name, (const char *)sqlite3_column_text(statement, i));
    }
}

json_t *sql_rows(struct store *store, struct arena *arena, const char *sql,
                 const struct sql_value *values, struct error *err)
{
    json_t *rows = js_own(arena, json_array());
    return sql_each(store, sql, values, add_row, rows, err) == 0 ? rows : NULL;
}

/* `place` points to where the number goes, which is nowhere after the first row. */
static void take_number(sqlite3_stmt *statement, void *place)
{
    int64_t **number = place;
    if (*number)
        **number = sqlite3_column_int64(statement, 0);
    *number = NULL;
}

int sql_number(struct store *store, const char *sql, const struct sql_value *values,
               int64_t *number, struct error *err)
{
    *number = 0;
    return sql_each(store, sql, values, take_number, (void *)&number, err);
}

int sql_script(struct store *store, const char *sql, struct error *err)
{
    return sqlite3_exec(store->db, sql, NULL, NULL, NULL) == SQLITE_OK ? 0 : sql_fail(store, err);
}
