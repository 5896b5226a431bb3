#include "store/runs.h"

#include <string.h>

#include "base/str.h"
#include "store/sql.h"

const char *const run_state_names[] = {"running",   "done",        "failed",
                                       "cancelled", "interrupted", NULL};

#define ITS_CHARGES                  \
    "FROM charges WHERE run_id IN (" \
    " SELECT runs.id UNION ALL SELECT id FROM runs AS child WHERE child.parent_id = runs.id)"

#define SELECT_RUNS                                                      \
    "SELECT *,"                                                          \
    " (SELECT sum(amount) " ITS_CHARGES ") AS cost,"                     \
    " (SELECT sum(amount) " ITS_CHARGES " AND NOT settled) AS reserved," \
    " (SELECT min(known) " ITS_CHARGES ") AS cost_known "                \
    "FROM runs "

static struct run_record read_record(const json_t *row)
{
    int state = str_index(run_state_names, js_str(row, "state"));
    return (struct run_record){
        .id = js_str_or(row, "id", ""),
        .parent_id = js_str(row, "parent_id"),
        .tool = js_str_or(row, "tool", ""),
        .title = js_str_or(row, "title", ""),
        .state = state < 0 ? RUN_FAILED : (enum run_state)state,
        .created_ms = js_int(row, "created_ms", 0),
        .wall_ms = js_int(row, "wall_ms", 0),
        .cap = js_int(row, "cap", 0),
        .cost = js_int(row, "cost", 0),
        .reserved = js_int(row, "reserved", 0),
        .cost_known = js_int(row, "cost_known", 1),
        .dry_run = js_int(row, "dry_run", 0),
        .partial = js_int(row, "partial", 0),
        .pruned = js_int(row, "pruned", 0),
    };
}

static int select_runs(struct store *store, struct arena *arena, const char *sql,
                       const struct sql_value *values, struct run_records *runs, struct error *err)
{
    json_t *rows = sql_rows(store, arena, sql, values, err);
    runs->list = arena_array(arena, json_array_size(rows), sizeof *runs->list);
    runs->count = 0;
    js_each (row, rows)
        runs->list[runs->count++] = read_record(row);
    return rows ? 0 : -1;
}

int runs_insert(struct store *store, const struct run_record *run, const char *inputs,
                struct error *err)
{
    if (store_begin(store, err) < 0)
        return -1;
    int status = sql_run(
        store,
        "INSERT INTO runs (id, tool, title, state, created_ms, cap, dry_run, parent_id,"
        " conversation_id) "
        "VALUES (?, ?, ?, 'running', ?, ?, ?, ?, ?)",
        VALUES(TEXT(run->id), TEXT(run->tool), TEXT(run->title), INT(run->created_ms),
               INT(run->cap), INT(run->dry_run), TEXT(run->parent_id), TEXT(run->conversation_id)),
        err);
    if (status == 0)
        status = sql_run(store, "INSERT INTO inputs VALUES (?, ?)",
                         VALUES(TEXT(run->id), TEXT(inputs)), err);
    return store_end(store, status, err);
}

int runs_update(struct store *store, const struct run_record *run, const char *outcome,
                struct error *err)
{
    if (store_begin(store, err) < 0)
        return -1;
    int status = sql_run(store,
                         "UPDATE runs SET state = ?, wall_ms = ?, cap = ?, partial = ?,"
                         " cancel_requested = 0 WHERE id = ?",
                         VALUES(TEXT(run_state_names[run->state]), INT(run->wall_ms), INT(run->cap),
                                INT(run->partial), TEXT(run->id)),
                         err);
    if (status == 0 && outcome)
        status = sql_run(store, "REPLACE INTO outcomes VALUES (?, ?)",
                         VALUES(TEXT(run->id), TEXT(outcome)), err);
    return store_end(store, status, err);
}

int runs_set_wall(struct store *store, const char *id, int64_t wall_ms, struct error *err)
{
    return sql_run(store, "UPDATE runs SET wall_ms = ? WHERE id = ?",
                   VALUES(INT(wall_ms), TEXT(id)), err);
}

int runs_recent(struct store *store, struct arena *arena, int64_t limit, struct run_records *runs,
                struct error *err)
{
    return select_runs(store, arena,
                       SELECT_RUNS
                       "WHERE parent_id IS NULL ORDER BY created_ms DESC, rowid DESC LIMIT ?",
                       VALUES(INT(limit)), runs, err);
}

/* The inputs may hold megabytes of attachments, so they are read only if the title was cut short.
 */
#define ITS_WORDS                                                                          \
    "printf('%s %s %s %s', runs.id,"                                                       \
    " CASE WHEN title LIKE '%…'"                                                         \
    "  THEN (SELECT json_extract(json, '$.prompt') FROM inputs WHERE run_id = runs.id)"    \
    "  ELSE title END,"                                                                    \
    " (SELECT coalesce(json_extract(json, '$.synthesis'), json_extract(json, '$.answer')," \
    "   json_extract(json, '$.final_synthesis'), json_extract(json, '$.response'))"        \
    "  FROM outcomes WHERE run_id = runs.id),"                                             \
    " (SELECT group_concat(model_id, ' ') FROM calls WHERE run_id = runs.id))"

int runs_search(struct store *store, struct arena *arena, const struct run_filter *filter,
                struct run_records *runs, struct error *err)
{
    return select_runs(
        store, arena,
        SELECT_RUNS
        "WHERE parent_id IS NULL AND (?1 IS NULL OR tool = ?1)"
        " AND created_ms <= coalesce((SELECT created_ms FROM runs WHERE id = ?2), 1 << 62)"
        " AND (?2 IS NULL OR (created_ms, rowid) < (SELECT created_ms, rowid FROM runs WHERE id = "
        "?2))"
        " AND (?3 IS NULL OR NOT EXISTS"
        "  (SELECT 1 FROM json_each(?3) AS word WHERE " ITS_WORDS " NOT GLOB word.value)) "
        "ORDER BY created_ms DESC, rowid DESC LIMIT ?4",
        VALUES(TEXT(filter->tool), TEXT(filter->before_id), TEXT(filter->patterns),
               INT(filter->limit)),
        runs, err);
}

json_t *runs_models(struct store *store, struct arena *arena, const char *id, struct error *err)
{
    json_t *rows = sql_rows(store, arena,
                            "SELECT model_id FROM calls WHERE role = 'member' AND run_id IN ("
                            " SELECT ?1 UNION ALL SELECT id FROM runs WHERE parent_id = ?1) "
                            "GROUP BY model_id ORDER BY min(id)",
                            VALUES(TEXT(id)), err);
    json_t *models = js_own(arena, json_array());
    js_each (row, rows)
        json_array_append(models, js_at(row, "model_id"));
    return rows ? models : NULL;
}

int runs_older(struct store *store, struct arena *arena, int64_t before_ms,
               struct run_records *runs, struct error *err)
{
    return select_runs(store, arena, SELECT_RUNS "WHERE created_ms <= ? AND NOT pruned",
                       VALUES(INT(before_ms)), runs, err);
}

int runs_find(struct store *store, struct arena *arena, const char *id, struct run_record *run,
              struct error *err)
{
    struct run_records found;
    int status = str_eq(id, "last") ? runs_recent(store, arena, 1, &found, err)
                                    : select_runs(store, arena, SELECT_RUNS "WHERE id = ?",
                                                  VALUES(TEXT(id)), &found, err);
    if (status == 0 && !found.count && strlen(id) >= 4)
        status =
            select_runs(store, arena,
                        SELECT_RUNS "WHERE parent_id IS NULL AND ?1 IN (substr(id, 1, length(?1)),"
                                    " substr(id, -length(?1))) LIMIT 2",
                        VALUES(TEXT(id)), &found, err);
    if (status < 0)
        return -1;
    if (found.count != 1)
        return fail_with(err, ERROR_RUN_NOT_FOUND,
                         "%s run has the id \"%s\". `consult runs`, or get_run with no id, lists "
                         "recent ones.",
                         found.count ? "More than one" : "No", str_excerpt(arena, id, 60));
    *run = found.list[0];
    return 0;
}

int runs_exists(struct store *store, const char *id, bool *exists, struct error *err)
{
    int64_t count;
    int status =
        sql_number(store, "SELECT count(*) FROM runs WHERE id = ?", VALUES(TEXT(id)), &count, err);
    *exists = count > 0;
    return status;
}

int runs_count_kept(struct store *store, int64_t *count, struct error *err)
{
    return sql_number(store, "SELECT count(*) FROM runs WHERE NOT pruned", NULL, count, err);
}

static json_t *select_json(struct store *store, struct arena *arena, const char *sql,
                           const char *id, struct error *err)
{
    json_t *rows = sql_rows(store, arena, sql, VALUES(TEXT(id)), err);
    json_t *value = js_read(arena, js_str_or(rows, "0.json", "{}"));
    if (rows && !json_is_object(value))
        return fail_null(err, ERROR_INTERNAL,
                         "The stored run %s is damaged. Restore %s from a backup, or ask again.",
                         id, store->path);
    return rows ? value : NULL;
}

json_t *runs_inputs(struct store *store, struct arena *arena, const char *id, struct error *err)
{
    return select_json(store, arena, "SELECT json FROM inputs WHERE run_id = ?", id, err);
}

json_t *runs_source(struct store *store, struct arena *arena, const char *id, struct error *err)
{
    return select_json(store, arena,
                       "SELECT json_extract(json, '$.source') AS json FROM inputs "
                       "WHERE run_id = ? AND instr(json, '\"source\":{')",
                       id, err);
}

json_t *runs_outcome(struct store *store, struct arena *arena, const char *id, struct error *err)
{
    return select_json(store, arena, "SELECT json FROM outcomes WHERE run_id = ?", id, err);
}

int runs_request_cancel(struct store *store, const char *id, struct error *err)
{
    return sql_run(store, "UPDATE runs SET cancel_requested = 1 WHERE id = ? AND state = 'running'",
                   VALUES(TEXT(id)), err);
}

int runs_cancel_requested(struct store *store, const char *id, bool *requested, struct error *err)
{
    int64_t flag;
    int status = sql_number(store, "SELECT cancel_requested FROM runs WHERE id = ?",
                            VALUES(TEXT(id)), &flag, err);
    *requested = flag != 0;
    return status;
}

int runs_text_bytes(struct store *store, const char *id, int64_t *bytes, struct error *err)
{
    return sql_number(store,
                      "SELECT sum(length(CAST(json AS BLOB))) FROM ("
                      " SELECT json FROM inputs WHERE run_id = ?1 UNION ALL"
                      " SELECT json FROM outcomes WHERE run_id = ?1 UNION ALL"
                      " SELECT text FROM calls WHERE run_id = ?1)",
                      VALUES(TEXT(id)), bytes, err);
}

int runs_prune(struct store *store, const char *id, struct error *err)
{
    static const char *const steps[] = {
        "DELETE FROM inputs WHERE run_id = ?",
        "DELETE FROM outcomes WHERE run_id = ?",
        "DELETE FROM drafts WHERE call_id IN (SELECT id FROM calls WHERE run_id = ?)",
        ("UPDATE calls SET text = NULL, error = NULL, trimmed = NULL, sources = NULL "
         "WHERE run_id = ?"),
        "UPDATE runs SET title = '', pruned = 1 WHERE id = ?",
    };
    if (store_begin(store, err) < 0)
        return -1;
    int status = 0;
    for (size_t i = 0; status == 0 && i < COUNT(steps); i++)
        status = sql_run(store, steps[i], VALUES(TEXT(id)), err);
    return store_end(store, status, err);
}
