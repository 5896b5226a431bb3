#include "knowledge/filing.h"

#include <math.h>
#include <string.h>

#include "base/str.h"

#define LARGEST_ID 1e15

enum {
    FOLDER_LIMIT = 200
};

json_t *filing_id(int64_t id)
{
    return json_sprintf("%lld", (long long)id);
}

/* 0, which no document has, for what is not an id. */
static int64_t read_id(const json_t *id)
{
    double number = json_number_value(id);
    if (json_is_string(id) && !str_to_number(json_string_value(id), &number))
        return 0;
    return number > 0 && number < LARGEST_ID && number == floor(number) ? (int64_t)number : 0;
}

int filing_find(const struct library *library, const json_t *id, struct document_record *document,
                struct error *err)
{
    struct arena *arena = library->arena;
    int64_t number = read_id(id);
    if (documents_find(library->store, arena, library->project, number, document, err) < 0)
        return -1;
    if (document->id)
        return 0;
    const char *shown = number ? arena_printf(arena, "%lld", (long long)number)
                               : str_excerpt(arena, js_dump(arena, id), 60);
    return fail_with(err, ERROR_INVALID_INPUT,
                     "This project has no document %s. Take an id from %s.", shown,
                     library->roots ? "rag_list_docs" : "`consult docs list`");
}

int filing_folder(struct arena *arena, const char *given, const char **folder, struct error *err)
{
    const char *name = str_trim(arena, given ? given : "");
    *folder = *name && !str_eq(name, "/") ? name : NULL;
    if (strlen(name) <= FOLDER_LIMIT)
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "A folder's name may have up to %d bytes. Choose a shorter one.",
                     FOLDER_LIMIT);
}

static int find_to_change(const struct library *library, const json_t *id,
                          struct document_record *document, struct error *err)
{
    if (filing_find(library, id, document, err) < 0)
        return -1;
    if (!library->roots || str_eq(document->project, library->project))
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "Document %lld is shared by another project, so an agent here cannot change "
                     "it. The user can, with `consult docs`.",
                     (long long)document->id);
}

static int move_one(const struct library *library, const json_t *move, struct error *err)
{
    const json_t *id = json_object_get(move, "documentId"), *to = json_object_get(move, "folder");
    if (!id || !(json_is_string(to) || json_is_null(to)) || json_object_size(move) != 2)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s is not a mapping. Write each as {\"documentId\": \"12\", \"folder\": "
                         "\"design\"}.",
                         str_excerpt(library->arena, js_dump(library->arena, move), 120));
    struct document_record document;
    if (find_to_change(library, id, &document, err) < 0 ||
        filing_folder(library->arena, json_string_value(to), &document.folder, err) < 0)
        return -1;
    return documents_update(library->store, &document, err);
}

int filing_move(const struct library *library, const json_t *moves, struct error *err)
{
    if (store_begin(library->store, err) < 0)
        return -1;
    int status = 0;
    for (size_t i = 0; status == 0 && i < json_array_size(moves); i++)
        status = move_one(library, json_array_get(moves, i), err);
    return store_end(library->store, status, err);
}

int filing_delete(const struct library *library, const json_t *id, struct error *err)
{
    struct document_record document;
    if (find_to_change(library, id, &document, err) < 0 || store_begin(library->store, err) < 0)
        return -1;
    return store_end(library->store, documents_delete(library->store, document.id, err), err);
}
