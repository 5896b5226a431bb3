#include "store/keywords.h"

#include "base/alloc.h"
#include "store/sql.h"

int keywords_add(struct store *store, int64_t chunk_id, const char *label, const char *body,
                 struct error *err)
{
    return sql_run(store, "INSERT INTO keywords (rowid, label, body) VALUES (?, ?, ?)",
                   VALUES(INT(chunk_id), TEXT(label), TEXT(body)), err);
}

/*
 * An FTS5 function that fills in the posting it is given. The built-in bm25() will not do: it gives
 * no weight to a term that half the rows hold, and it counts the rows of every project.
 */
static void read_posting(const Fts5ExtensionApi *api, Fts5Context *row, sqlite3_context *result,
                         int count, sqlite3_value **arguments)
{
    struct posting *posting = count == 1 ? sqlite3_value_pointer(arguments[0], "posting") : NULL;
    if (!posting)
        return;
    *posting = (struct posting){.chunk_id = api->xRowid(row)};
    Fts5PhraseIter places;
    int column = -1;
    int offset;
    int code = api->xPhraseFirst(row, 0, &places, &column, &offset);
    for (; code == SQLITE_OK && column >= 0; api->xPhraseNext(row, &places, &column, &offset))
        ++*(column == 0 ? &posting->in_label : &posting->in_body);
    if (code == SQLITE_OK)
        code = api->xColumnSize(row, -1, &posting->length);
    if (code != SQLITE_OK)
        sqlite3_result_error_code(result, code);
}

static void define_read_posting(sqlite3 *db)
{
    fts5_api *api = NULL;
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(db, "SELECT fts5(?)", -1, &statement, NULL) != SQLITE_OK)
        return;
    sqlite3_bind_pointer(statement, 1, (void *)&api, "fts5_api_ptr", NULL);
    sqlite3_step(statement);
    sqlite3_finalize(statement);
    if (api)
        api->xCreateFunction(api, "read_posting", NULL, read_posting, NULL);
}

/* A connection learns the function the first time that it finds it lacking. */
static sqlite3_stmt *prepare_postings(sqlite3 *db)
{
    const char *sql = "SELECT read_posting(keywords, ?) FROM keywords WHERE keywords MATCH ?";
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(db, sql, -1, &statement, NULL) != SQLITE_OK) {
        define_read_posting(db);
        sqlite3_prepare_v2(db, sql, -1, &statement, NULL);
    }
    return statement;
}

int keywords_each(struct store *store, const char *term,
                  bool (*visit)(void *data, const struct posting *), void *data, struct error *err)
{
    sqlite3_stmt *statement = prepare_postings(store->db);
    if (!statement)
        return sql_fail(store, err);
    struct posting posting = {0};
    sqlite3_bind_pointer(statement, 1, &posting, "posting", NULL);
    /* In quotes, nothing in the term is query syntax. */
    sqlite3_bind_text(statement, 2, must(sqlite3_mprintf("\"%w\"", term)), -1, sqlite3_free);
    int code = sqlite3_step(statement);
    while (code == SQLITE_ROW && visit(data, &posting))
        code = sqlite3_step(statement);
    int status = code == SQLITE_ROW || code == SQLITE_DONE ? 0 : sql_fail(store, err);
    sqlite3_finalize(statement);
    return status;
}

json_t *keywords_documents(struct store *store, struct arena *arena, const char *project,
                           struct error *err)
{
    return sql_rows(store, arena,
                    "SELECT id, title, folder FROM documents WHERE project = ? OR shared"
                    " ORDER BY id",
                    VALUES(TEXT(project)), err);
}

static void add_span(sqlite3_stmt *row, void *spans)
{
    struct chunk_span span = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                              sqlite3_column_int64(row, 2)};
    buf_add(spans, &span, sizeof span);
}

int keywords_spans(struct store *store, const char *project, struct buf *spans, struct error *err)
{
    return sql_each(store,
                    "SELECT first.id, documents.id,"
                    " (SELECT max(position) FROM chunks WHERE document_id = documents.id) + 1 "
                    "FROM documents CROSS JOIN chunks AS first"
                    " ON first.document_id = documents.id AND first.position = 0 "
                    "WHERE project = ? OR shared ORDER BY first.id",
                    VALUES(TEXT(project)), add_span, spans, err);
}

json_t *keywords_passage(struct store *store, struct arena *arena, int64_t chunk_id,
                         struct error *err)
{
    return sql_rows(store, arena,
                    "SELECT document_id, title, position, heading, page, line, text FROM chunks"
                    " JOIN documents ON documents.id = document_id WHERE chunks.id = ?",
                    VALUES(INT(chunk_id)), err);
}
