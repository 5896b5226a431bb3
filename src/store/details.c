#include "store/details.h"

#include "store/sql.h"

json_t *details_drafts(struct store *store, struct arena *arena, const char *run_id,
                       struct error *err)
{
    return sql_rows(store, arena,
                    "SELECT call_id, drafts.text FROM calls JOIN drafts ON call_id = id "
                    "WHERE run_id = ?",
                    VALUES(TEXT(run_id)), err);
}

json_t *details_charges(struct store *store, struct arena *arena, const struct run_record *run,
                        const char *by, struct error *err)
{
    return sql_rows(
        store, arena,
        "SELECT CASE ?2 WHEN 'role' THEN role WHEN 'member' THEN slug ELSE charges.model_id END"
        " AS name, count(DISTINCT call_id) AS calls,"
        " sum(fresh_tokens + cached_tokens + cache_write_tokens) AS tokens_in,"
        " sum(visible_tokens + reasoning_tokens) AS tokens_out,"
        " sum(amount) AS amount, min(known) AS known "
        "FROM charges JOIN calls ON calls.id = call_id "
        "WHERE charges.run_id IN (SELECT ?1 UNION ALL SELECT id FROM runs WHERE parent_id = ?1)"
        " AND (settled OR NOT ?3) "
        "GROUP BY name ORDER BY sum(amount) DESC, name",
        VALUES(TEXT(run->id), TEXT(by), INT(run->state == RUN_RUNNING)), err);
}

json_t *details_turns(struct store *store, struct arena *arena, const char *run_id,
                      struct error *err)
{
    return sql_rows(
        store, arena,
        "SELECT runs.id AS run_id, pruned, json_extract(json, '$.prompt') AS prompt, model_id,"
        " text AS answer "
        "FROM runs LEFT JOIN inputs ON inputs.run_id = runs.id LEFT JOIN calls ON calls.id = ("
        " SELECT max(id) FROM calls WHERE run_id = runs.id AND text IS NOT NULL) "
        "WHERE conversation_id = (SELECT conversation_id FROM runs WHERE id = ?) "
        "ORDER BY runs.rowid",
        VALUES(TEXT(run_id)), err);
}
