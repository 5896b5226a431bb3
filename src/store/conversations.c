#include "store/conversations.h"

#include "base/str.h"
#include "store/sql.h"

int conversations_insert(struct store *store, const char *id, const char *project,
                         struct error *err)
{
    return sql_run(store, "INSERT INTO conversations (id, project) VALUES (?, ?)",
                   VALUES(TEXT(id), TEXT(project)), err);
}

json_t *conversations_select(struct store *store, struct arena *arena, const char *project,
                             const char *id, struct error *err)
{
    /* With max(), SQLite takes the other columns of `runs` from the row that has it. */
    return sql_rows(
        store, arena,
        "SELECT c.id, project, ended, count(*) AS messages, max(runs.rowid), created_ms AS "
        "updated_ms,"
        " runs.id AS answered_run_id,"
        " (SELECT title FROM runs WHERE conversation_id = c.id ORDER BY rowid) AS title,"
        " (SELECT id FROM runs WHERE conversation_id = c.id ORDER BY rowid DESC) AS latest_run_id "
        "FROM conversations AS c JOIN runs ON conversation_id = c.id "
        "WHERE (?1 IS NULL OR project = ?1) AND (?2 IS NULL OR c.id = ?2)"
        " AND EXISTS (SELECT 1 FROM calls WHERE run_id = runs.id AND text IS NOT NULL) "
        "GROUP BY c.id ORDER BY updated_ms DESC LIMIT 200",
        VALUES(TEXT(project), TEXT(id)), err);
}

json_t *conversations_find(struct store *store, struct arena *arena, const char *project,
                           const char *id, struct error *err)
{
    json_t *rows = conversations_select(store, arena, project, id, err);
    if (rows && !json_array_size(rows))
        return fail_null(
            err, ERROR_INVALID_INPUT,
            "This project has no conversation \"%s\". `consult conversations` lists them, "
            "and consult_agent begins one.",
            str_excerpt(arena, id, 60));
    return json_array_get(rows, 0);
}

int conversations_check_turn(struct store *store, const char *run_id, struct error *err)
{
    int64_t moved_on;
    if (sql_number(
            store,
            "SELECT ended OR EXISTS (SELECT 1 FROM runs AS later JOIN calls ON run_id = later.id"
            " WHERE later.conversation_id = c.id AND later.rowid > runs.rowid AND text IS NOT "
            "NULL) "
            "FROM runs JOIN conversations AS c ON c.id = conversation_id WHERE runs.id = ?",
            VALUES(TEXT(run_id)), &moved_on, err) < 0)
        return -1;
    if (!moved_on)
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "The conversation of run %s has ended or moved on, so it cannot be resumed. "
                     "Send the message again.",
                     run_id);
}

int conversations_end(struct store *store, const char *id, struct error *err)
{
    return sql_run(store, "UPDATE conversations SET ended = 1 WHERE id = ?", VALUES(TEXT(id)), err);
}
