#include "store/documents.h"

#include "store/sql.h"

static int read_record(const json_t *rows, struct document_record *document)
{
    const json_t *row = json_array_get(rows, 0);
    *document = (struct document_record){
        .id = js_int(row, "id", 0),
        .project = js_str(row, "project"),
        .title = js_str(row, "title"),
        .folder = js_str(row, "folder"),
        .shared = js_int(row, "shared", 0),
        .created_ms = js_int(row, "created_ms", 0),
        .digest = js_int(row, "digest", 0),
        .path = js_str(row, "path"),
        .stamp = js_str(row, "stamp"),
        .named = js_int(row, "named", 0),
        .category = js_str(row, "category"),
        .content = js_str(row, "content"),
    };
    return rows ? 0 : -1;
}

int documents_find(struct store *store, struct arena *arena, const char *project, int64_t id,
                   struct document_record *document, struct error *err)
{
    return read_record(sql_rows(store, arena,
                                "SELECT * FROM documents WHERE id = ? AND (project = ? OR shared)",
                                VALUES(INT(id), TEXT(project)), err),
                       document);
}

int documents_find_path(struct store *store, struct arena *arena, const char *project,
                        const char *path, struct document_record *document, struct error *err)
{
    return read_record(
        sql_rows(store, arena,
                 "SELECT * FROM documents WHERE project = ? AND path = ? ORDER BY id LIMIT 1",
                 VALUES(TEXT(project), TEXT(path)), err),
        document);
}

int documents_find_upload(struct store *store, struct arena *arena, const char *project,
                          const char *title, struct document_record *document, struct error *err)
{
    return read_record(sql_rows(store, arena,
                                "SELECT * FROM documents WHERE project = ? AND path IS NULL"
                                " AND category IS NULL AND title = ? ORDER BY id LIMIT 1",
                                VALUES(TEXT(project), TEXT(title)), err),
                       document);
}

int documents_insert(struct store *store, struct document_record *document, struct error *err)
{
    int status = sql_run(
        store,
        "INSERT INTO documents (project, shared, title, folder, path, created_ms, named, stamp,"
        " digest, category, content) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        VALUES(TEXT(document->project), INT(document->shared), TEXT(document->title),
               TEXT(document->folder), TEXT(document->path), INT(document->created_ms),
               INT(document->named), TEXT(document->stamp), INT(document->digest),
               TEXT(document->category), TEXT(document->content)),
        err);
    document->id = sqlite3_last_insert_rowid(store->db);
    return status;
}

int documents_insert_chunk(struct store *store, struct chunk_record *chunk, struct error *err)
{
    int status = sql_run(store,
                         "INSERT INTO chunks (document_id, position, heading, page, line, text)"
                         " VALUES (?, ?, ?, ?, ?, ?)",
                         VALUES(INT(chunk->document_id), INT(chunk->position), TEXT(chunk->heading),
                                INT(chunk->page), INT(chunk->line), TEXT(chunk->text)),
                         err);
    chunk->id = sqlite3_last_insert_rowid(store->db);
    return status;
}

int documents_update(struct store *store, const struct document_record *document, struct error *err)
{
    return sql_run(store,
                   "UPDATE documents SET folder = ?, shared = ?, named = ?, stamp = ?, digest = ?"
                   " WHERE id = ?",
                   VALUES(TEXT(document->folder), INT(document->shared), INT(document->named),
                          TEXT(document->stamp), INT(document->digest), INT(document->id)),
                   err);
}

int documents_delete_chunks(struct store *store, int64_t id, struct error *err)
{
    return sql_run(store, "DELETE FROM chunks WHERE document_id = ?", VALUES(INT(id)), err);
}

int documents_delete(struct store *store, int64_t id, struct error *err)
{
    if (documents_delete_chunks(store, id, err) < 0)
        return -1;
    return sql_run(store, "DELETE FROM documents WHERE id = ?", VALUES(INT(id)), err);
}

json_t *documents_under(struct store *store, struct arena *arena, const char *project,
                        const char *directory, struct error *err)
{
    /* '0' is the character after '/'. */
    return sql_rows(store, arena,
                    "SELECT id, path, named FROM documents WHERE project = ?1"
                    " AND path > rtrim(?2, '/') || '/' AND path < rtrim(?2, '/') || '0'",
                    VALUES(TEXT(project), TEXT(directory)), err);
}

json_t *documents_list(struct store *store, struct arena *arena, const char *project,
                       const char *folder, struct span span, struct error *err)
{
    return sql_rows(store, arena,
                    "SELECT id, title, folder, created_ms AS createdAt,"
                    " (SELECT count(*) FROM chunks WHERE document_id = documents.id) AS chunkCount,"
                    " path AS sourcePath, category, shared FROM documents"
                    " WHERE (project = ?1 OR shared) AND (?2 IS NULL OR folder = ?2)"
                    " ORDER BY id LIMIT ?3 OFFSET ?4",
                    VALUES(TEXT(project), TEXT(folder), INT(span.limit), INT(span.offset)), err);
}

json_t *documents_folders(struct store *store, struct arena *arena, const char *project,
                          struct span span, struct error *err)
{
    return sql_rows(store, arena,
                    "SELECT folder AS name, count(*) AS count FROM documents"
                    " WHERE (project = ? OR shared) AND folder IS NOT NULL"
                    " GROUP BY folder ORDER BY folder LIMIT ? OFFSET ?",
                    VALUES(TEXT(project), INT(span.limit), INT(span.offset)), err);
}

json_t *documents_memories(struct store *store, struct arena *arena, const char *project,
                           struct span span, struct error *err)
{
    return sql_rows(store, arena,
                    "SELECT id, category, title, content, created_ms AS createdAt, shared"
                    " FROM documents WHERE (project = ? OR shared) AND category IS NOT NULL"
                    " ORDER BY id LIMIT ? OFFSET ?",
                    VALUES(TEXT(project), INT(span.limit), INT(span.offset)), err);
}

json_t *documents_chunks(struct store *store, struct arena *arena, int64_t id, struct span span,
                         struct error *err)
{
    return sql_rows(store, arena,
                    "SELECT id, position AS chunkIndex, text AS content, heading, page, line"
                    " FROM chunks WHERE document_id = ? ORDER BY position LIMIT ? OFFSET ?",
                    VALUES(INT(id), INT(span.limit), INT(span.offset)), err);
}
