#include "store/vectors.h"

#include "os/clock.h"
#include "store/sql.h"

#define DAY_MS INT64_C(86400000)

/* Another host may be set up with the other model, and would have to pay for its vectors again. */
#define IDLE_MS (7 * DAY_MS)

#define VISIBLE "(documents.project = ?1 OR documents.shared)"
#define QUEUE "vector_queue CROSS JOIN documents ON documents.id = vector_queue.document_id "
#define WAITING "WHERE " VISIBLE " AND space_id = ?2 AND due_ms <= ?3"

static void read_space(sqlite3_stmt *row, void *space)
{
    *(struct vector_space *)space = (struct vector_space){
        .id = sqlite3_column_int64(row, 0),
        .dimensions = (size_t)sqlite3_column_int64(row, 1),
        .used_ms = sqlite3_column_int64(row, 2),
    };
}

int vectors_find_space(struct store *store, const char *model, struct vector_space *space,
                       struct error *err)
{
    *space = (struct vector_space){0};
    return sql_each(store,
                    "SELECT id, dimensions, used_ms FROM vector_spaces WHERE model = ? "
                    "ORDER BY used_ms DESC LIMIT 1",
                    VALUES(TEXT(model)), read_space, space, err);
}

static int free_superseded(struct store *store, const struct vector_space *space, struct error *err)
{
    return sql_run(store,
                   "DELETE FROM vector_spaces WHERE used_ms < ?2 AND NOT EXISTS ("
                   " SELECT 1 FROM vector_queue AS queue CROSS JOIN vectors USING (chunk_id)"
                   " WHERE queue.space_id = ?1 AND vectors.space_id = vector_spaces.id)",
                   VALUES(INT(space->id), INT(clock_wall_ms() - IDLE_MS)), err);
}

int vectors_use_space(struct store *store, const char *model, size_t dimensions,
                      struct vector_space *space, struct error *err)
{
    if (vectors_find_space(store, model, space, err) < 0)
        return -1;
    int64_t now = MAX(clock_wall_ms(), space->used_ms + 1);
    const struct sql_value *values =
        VALUES(TEXT(model), INT(dimensions ? dimensions : space->dimensions), INT(now));
    if (sql_run(store,
                "UPDATE vector_spaces SET dimensions = ?2, used_ms = ?3 "
                "WHERE model = ?1 AND dimensions IN (0, ?2)",
                values, err) < 0 ||
        sql_run(store,
                "INSERT INTO vector_spaces (model, dimensions, used_ms) VALUES (?, ?, ?) "
                "ON CONFLICT DO NOTHING",
                values, err) < 0 ||
        vectors_find_space(store, model, space, err) < 0)
        return -1;
    return free_superseded(store, space, err);
}

int vectors_count_waiting(struct store *store, const struct vector_space *space,
                          const char *project, int64_t *count, struct error *err)
{
    if (!space->id)
        return sql_number(store,
                          "SELECT count(*) FROM documents JOIN chunks ON document_id = documents.id"
                          " WHERE " VISIBLE,
                          VALUES(TEXT(project)), count, err);
    return sql_number(store, "SELECT count(*) FROM " QUEUE WAITING,
                      VALUES(TEXT(project), INT(space->id), INT(clock_wall_ms())), count, err);
}

json_t *vectors_waiting(struct store *store, struct arena *arena, const struct vector_space *space,
                        const char *project, int64_t after, size_t limit, struct error *err)
{
    return sql_rows(
        store, arena,
        "SELECT chunk_id AS id, documents.title, chunks.heading, chunks.text FROM " QUEUE
        "CROSS JOIN chunks ON chunks.id = chunk_id " WAITING
        " AND chunk_id > ?4 ORDER BY chunk_id LIMIT ?5",
        VALUES(TEXT(project), INT(space->id), INT(clock_wall_ms()), INT(after), INT(limit)), err);
}

int vectors_put(struct store *store, const struct vector_space *space, int64_t chunk_id,
                const float *values, struct error *err)
{
    size_t size = space->dimensions * sizeof *values;
    if (sql_run(store,
                "INSERT INTO vectors (space_id, chunk_id, document_id, exact) "
                "SELECT ?1, ?2, document_id, ?3 FROM vector_queue "
                "WHERE space_id = ?1 AND chunk_id = ?2",
                VALUES(INT(space->id), INT(chunk_id), BLOB(values, size)), err) < 0)
        return -1;
    return sql_run(store, "DELETE FROM vector_queue WHERE space_id = ? AND chunk_id = ?",
                   VALUES(INT(space->id), INT(chunk_id)), err);
}

int vectors_postpone(struct store *store, const struct vector_space *space, int64_t chunk_id,
                     struct error *err)
{
    return sql_run(store, "UPDATE vector_queue SET due_ms = ? WHERE space_id = ? AND chunk_id = ?",
                   VALUES(INT(clock_wall_ms() + DAY_MS), INT(space->id), INT(chunk_id)), err);
}
