/* Searching and listing the library. */
#include "ops/rag.h"

#include "knowledge/filing.h"
#include "knowledge/search.h"
#include "os/clock.h"

enum {
    DEFAULT_TOP_K = 4,
    PAGE_ROWS = 250,
    PAGE_MARGIN = 64, /* for next_offset */
};

int rag_search(struct op_call *call, json_t *result, struct error *err)
{
    const struct library *library = op_library(call, err);
    struct search search = {
        .query = js_str(call->args, "query"),
        .filter = call->args,
        .top_k = (size_t)js_num(call->args, "topK", DEFAULT_TOP_K),
        .min_score = js_num(call->args, "minScore", SEARCH_DEFAULT_MIN_SCORE),
    };
    json_t *found = library ? search_library(library, &search, err) : NULL;
    if (!found)
        return -1;
    json_object_update(result, found);
    return 0;
}

/* The user gets all the rows. An agent gets a page, and one more row shows if it is the last. */
static struct span span_of(const struct op_call *call)
{
    return (struct span){.offset = (int64_t)js_num(call->args, "offset", 0),
                         .limit = call->caller.is_agent ? PAGE_ROWS + 1 : -1};
}

/* Turns a row of the store into an entry of a result. */
static void present(struct arena *arena, json_t *row)
{
    static const char *const optional[] = {"sourcePath", "category", "shared",
                                           "heading",    "page",     "line"};
    for (size_t i = 0; i < COUNT(optional); i++)
        if (!js_str(row, optional[i]) && !js_int(row, optional[i], 0))
            json_object_del(row, optional[i]);
    if (js_at(row, "id"))
        js_set(row, "id", filing_id(js_int(row, "id", 0)));
    if (js_at(row, "createdAt"))
        js_set_str(row, "createdAt", clock_iso(arena, js_int(row, "createdAt", 0)));
    if (js_at(row, "shared"))
        js_set_bool(row, "shared", true);
}

/* A page has at least one entry, so that paging always ends. NULL rows are a failure. */
static int set_page(const struct op_call *call, json_t *result, const char *key, const json_t *rows)
{
    json_t *page = js_set(result, key, json_array());
    size_t size = js_size(result) + PAGE_MARGIN;
    js_each (row, rows) {
        present(call->site.arena, row);
        size += js_size(row) + 1;
        bool is_full = row_index == PAGE_ROWS || (row_index && size > AGENT_RESULT_LIMIT);
        if (call->caller.is_agent && is_full) {
            js_set_int(result, "next_offset", span_of(call).offset + (int64_t)row_index);
            return 0;
        }
        json_array_append(page, row);
    }
    return rows ? 0 : -1;
}

int rag_list_documents(struct op_call *call, json_t *result, struct error *err)
{
    const struct library *library = op_library(call, err);
    const char *folder;
    if (!library || filing_folder(library->arena, js_str(call->args, "folder"), &folder, err) < 0)
        return -1;
    return set_page(call, result, "documents",
                    documents_list(library->store, library->arena, library->project, folder,
                                   span_of(call), err));
}

int rag_list_folders(struct op_call *call, json_t *result, struct error *err)
{
    const struct library *library = op_library(call, err);
    if (!library)
        return -1;
    return set_page(
        call, result, "folders",
        documents_folders(library->store, library->arena, library->project, span_of(call), err));
}

int rag_list_memories(struct op_call *call, json_t *result, struct error *err)
{
    const struct library *library = op_library(call, err);
    if (!library)
        return -1;
    return set_page(
        call, result, "memories",
        documents_memories(library->store, library->arena, library->project, span_of(call), err));
}

int rag_list_chunks(struct op_call *call, json_t *result, struct error *err)
{
    const struct library *library = op_library(call, err);
    struct document_record document;
    if (!library || filing_find(library, js_at(call->args, "documentId"), &document, err) < 0)
        return -1;
    js_set(result, "documentId", filing_id(document.id));
    js_set_str(result, "title", document.title);
    return set_page(
        call, result, "chunks",
        documents_chunks(library->store, library->arena, document.id, span_of(call), err));
}
