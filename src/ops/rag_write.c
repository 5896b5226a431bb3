/* Adding to the library, and moving and deleting what is in it. */
#include "ops/rag.h"

#include "base/str.h"
#include "context/uploads.h"
#include "knowledge/filing.h"
#include "knowledge/ingest.h"
#include "knowledge/meaning.h"
#include "knowledge/memories.h"
#include "os/clock.h"
#include "os/path.h"

enum {
    AGENT_PATIENCE_MS = 20000
};

/* The text is stored and can be found by its words, so a failure here is only news. */
static void embed_new_text(const struct op_call *call, const struct library *library,
                           json_t *result)
{
    struct embedder *embedder = NULL;
    struct error err;
    int64_t patience_ms = call->caller.is_agent ? AGENT_PATIENCE_MS : 0, missing = 0;
    if (embedder_find(library, &embedder, &err) < 0 ||
        (embedder && meaning_catch_up(library, embedder, patience_ms, &err) < 0))
        js_set_str(result, "embeddingError", err.message);
    if (embedder && meaning_missing(library, embedder, &missing, &err) == 0 && missing)
        js_set_int(result, "unembeddedChunks", missing);
}

/* An upload's lists, with the one that an agent can best do without first. */
static const char *const upload_lists[] = {"skipped", "uploaded", "removed", "errors"};

static void count_upload(json_t *result)
{
    json_t *counts = js_set(result, "counts", json_object());
    for (size_t i = 0; i < COUNT(upload_lists); i++)
        js_set_int(counts, upload_lists[i],
                   (int64_t)json_array_size(js_at(result, upload_lists[i])));
    size_t redacted = 0;
    js_each (entry, js_at(result, "uploaded"))
        redacted += json_array_size(js_at(entry, "redacted"));
    js_set_int(counts, "redacted", (int64_t)redacted);
}

static void fit_upload(json_t *result)
{
    if (js_size(result) <= AGENT_RESULT_LIMIT)
        return;
    js_set_str(result, "truncated",
               "The lists were cut to fit, and counts has their true lengths. rag_list_docs pages "
               "through all that is stored.");
    size_t size = js_size(result);
    for (size_t i = 0; i < COUNT(upload_lists); i++) {
        json_t *list = js_at(result, upload_lists[i]);
        for (size_t left = json_array_size(list); left > 1 && size > AGENT_RESULT_LIMIT; left--) {
            size -= js_size(json_array_get(list, left - 1)) + 1;
            json_array_remove(list, left - 1);
        }
    }
}

static int add_files(struct op_call *call, const json_t *paths, bool are_uploads, json_t *result,
                     struct error *err)
{
    const struct library *library = op_library(call, err);
    const char *rule = js_str_or(call->args, "ifExists", if_exists_names[IF_EXISTS_SKIP]);
    struct ingest request = {
        .paths = js_names(call->site.arena, paths),
        .are_uploads = are_uploads,
        .if_exists = (enum if_exists)str_index(if_exists_names, rule),
        .folder = js_str(call->args, "folder"),
        .shared = js_at(call->args, "shared"),
    };
    if (!library || ingest_paths(library, &request, result, err) < 0)
        return -1;
    count_upload(result);
    if (!js_true(result, "stopped"))
        embed_new_text(call, library, result);
    if (call->caller.is_agent)
        fit_upload(result);
    return 0;
}

int rag_upload(struct op_call *call, json_t *result, struct error *err)
{
    return add_files(call, js_at(call->args, "paths"), false, result, err);
}

int rag_store_upload(struct op_call *call, json_t *result, struct error *err)
{
    struct arena *arena = call->site.arena;
    const char *path = js_str(call->args, "path");
    if (upload_check(arena, engine_home(call->site.engine), path, err) < 0)
        return -1;
    int status = add_files(call, js_at(call->args, "path"), true, result, err);
    /* The user knows the file by its name, not by where it waited. */
    const char *real = path_real(arena, path);
    js_each (entry, real ? js_at(result, "errors") : NULL)
        js_set_str(entry, "error",
                   str_replace(arena, js_str(entry, "error"), real, path_name(real)));
    upload_discard(arena, path);
    return status;
}

int rag_add_memory(struct op_call *call, json_t *result, struct error *err)
{
    const struct library *library = op_library(call, err);
    struct document_record memory = {
        .title = js_str(call->args, "title"),
        .content = js_str(call->args, "content"),
        .category = js_str(call->args, "category"),
        .shared = js_true(call->args, "shared"),
    };
    json_t *redacted = js_own(call->site.arena, json_array());
    if (!library || memories_add(library, &memory, redacted, err) < 0)
        return -1;

    json_t *entry = js_set(result, "memory", json_object());
    js_set(entry, "id", filing_id(memory.id));
    js_set_str(entry, "category", memory.category);
    js_set_str(entry, "title", memory.title);
    js_set_str(entry, "content", memory.content);
    js_set_str(entry, "createdAt", clock_iso(library->arena, memory.created_ms));
    if (memory.shared)
        js_set_bool(entry, "shared", true);
    js_set(result, "documentId", filing_id(memory.id));
    if (json_array_size(redacted))
        js_set(result, "redacted", json_incref(redacted));
    embed_new_text(call, library, result);
    if (call->caller.is_agent && js_size(result) > AGENT_RESULT_LIMIT)
        json_object_del(entry, "content");
    return 0;
}

int rag_move(struct op_call *call, json_t *result, struct error *err)
{
    const struct library *library = op_library(call, err);
    json_t *moves = js_own(call->site.arena, json_pack("[O]", call->args));
    if (!library || filing_move(library, moves, err) < 0)
        return -1;
    js_set_bool(result, "success", true);
    return 0;
}

int rag_move_many(struct op_call *call, json_t *result, struct error *err)
{
    const struct library *library = op_library(call, err);
    const json_t *moves = js_at(call->args, "mappings");
    if (!library || filing_move(library, moves, err) < 0)
        return -1;
    js_set_int(result, "updated", (int64_t)json_array_size(moves));
    return 0;
}

int rag_delete(struct op_call *call, json_t *result, struct error *err)
{
    const struct library *library = op_library(call, err);
    if (!library || filing_delete(library, js_at(call->args, "documentId"), err) < 0)
        return -1;
    js_set_bool(result, "success", true);
    return 0;
}
