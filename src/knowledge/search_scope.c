#include "knowledge/search_scope.h"

#include "base/str.h"
#include "knowledge/filing.h"
#include "knowledge/terms.h"
#include "store/keywords.h"

/* A document must pass each part that is not NULL. */
struct filter {
    json_t *ids; /* as keys */
    const char **titles;
    const char *folder;
};

static int read_filter(struct arena *arena, const json_t *given, struct filter *filter,
                       struct error *err)
{
    for (const char **id = js_names(arena, js_at(given, "docIds")); *id; id++) {
        if (!filter->ids)
            filter->ids = js_own(arena, json_object());
        js_set_bool(filter->ids, *id, true);
    }
    const char **titles = js_names(arena, js_at(given, "docTitles"));
    for (const char **title = titles; *title; title++)
        *title = terms_fold(arena, *title);
    filter->titles = *titles ? titles : NULL;
    return filing_folder(arena, js_str(given, "folder"), &filter->folder, err);
}

static bool passes(struct arena *arena, const struct filter *filter, const json_t *document)
{
    char id[24];
    snprintf(id, sizeof id, "%lld", (long long)js_int(document, "id", 0));
    if (filter->ids && !json_object_get(filter->ids, id))
        return false;
    if (filter->folder && !str_eq(filter->folder, js_str(document, "folder")))
        return false;
    return !filter->titles ||
           str_mentions_any(terms_fold(arena, js_str_or(document, "title", "")), filter->titles);
}

static int refuse(struct arena *arena, const json_t *given, struct error *err)
{
    json_t *shown = js_own(arena, json_object());
    js_copy(shown, given, "docIds");
    js_copy(shown, given, "docTitles");
    js_copy(shown, given, "folder");
    return fail_with(err, ERROR_INVALID_INPUT,
                     "No document of this project matches %s. See what there is with "
                     "rag_list_docs or `consult docs list`.",
                     str_excerpt(arena, js_dump(arena, shown), 300));
}

/* For ids, and for candidates, which begin with one. */
static int by_id(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left;
    int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static void add_chunks(struct scope *scope, const struct chunk_span *span)
{
    bool wanted = bsearch(&span->document_id, scope->wanted, scope->wanted_count,
                          sizeof *scope->wanted, by_id);
    for (int64_t position = 0; position < span->count; position++)
        scope->chunks[scope->chunk_count++] = (struct candidate){
            .id = span->first_id + position,
            .document_id = span->document_id,
            .position = position,
            .wanted = wanted,
        };
}

static int read_chunks(const struct library *library, struct arena *arena, struct scope *scope,
                       struct error *err)
{
    struct buf list = {0};
    int status = keywords_spans(library->store, library->project, &list, err);
    const struct chunk_span *spans = (const void *)list.data;
    size_t count = list.length / sizeof *spans, total = 0;
    for (size_t i = 0; i < count; i++)
        total += (size_t)spans[i].count;
    scope->chunks = arena_array(arena, total, sizeof *scope->chunks);
    for (size_t i = 0; i < count; i++)
        add_chunks(scope, &spans[i]);
    buf_release(&list);
    return status;
}

int scope_read(const struct library *library, struct arena *arena, const json_t *filter,
               struct scope *scope, struct error *err)
{
    json_t *documents = keywords_documents(library->store, arena, library->project, err);
    struct filter parts = {0};
    if (!documents || read_filter(arena, filter, &parts, err) < 0)
        return -1;
    *scope = (struct scope){.document_count = json_array_size(documents)};
    scope->wanted = arena_array(arena, scope->document_count, sizeof *scope->wanted);
    js_each (document, documents)
        if (passes(arena, &parts, document))
            scope->wanted[scope->wanted_count++] = js_int(document, "id", 0);
    if (scope->wanted_count == 0 && (parts.ids || parts.titles || parts.folder))
        return refuse(arena, filter, err);
    return read_chunks(library, arena, scope, err);
}

struct candidate *scope_find(const struct scope *scope, int64_t chunk_id)
{
    return bsearch(&chunk_id, scope->chunks, scope->chunk_count, sizeof *scope->chunks, by_id);
}
