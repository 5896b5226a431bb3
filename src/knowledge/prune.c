#include "knowledge/prune.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "knowledge/filing.h"
#include "os/path.h"

/* Whether a walk from `directory` could have found the file, had it wanted to. */
static bool is_in_reach(struct arena *arena, const char *directory, const char *path)
{
    for (; strlen(path) > strlen(directory); path = path_parent(arena, path))
        if (access(path, R_OK) < 0)
            return false;
    return access(directory, R_OK) == 0;
}

/* Why a document that the walk did not find should go, or NULL if it should stay. */
static const char *reason_to_go(struct arena *arena, const char *directory, const json_t *row)
{
    const char *path = js_str_or(row, "path", "");
    struct stat info;
    if (lstat(path, &info) < 0)
        return errno == ENOENT || errno == ENOTDIR ? "gone" : NULL;
    if (!S_ISREG(info.st_mode))
        return "gone";
    return !js_int(row, "named", 0) && is_in_reach(arena, directory, path) ? "ignored" : NULL;
}

static int remove_document(struct store *store, const json_t *row, const char *reason,
                           json_t *removed, struct error *err)
{
    int64_t id = js_int(row, "id", 0);
    if (store_begin(store, err) < 0 || store_end(store, documents_delete(store, id, err), err) < 0)
        return -1;
    js_push(removed, json_pack("{sosOss}", "documentId", filing_id(id), "sourcePath",
                               js_at(row, "path"), "reason", reason));
    return 0;
}

int prune_directory(const struct library *library, const char *directory, const char *const *files,
                    json_t *removed, struct error *err)
{
    struct arena *arena = library->arena;
    json_t *rows = documents_under(library->store, arena, library->project, directory, err);
    if (!rows)
        return -1;
    json_t *found = js_own(arena, json_object());
    for (; *files; files++)
        json_object_set_new_nocheck(found, *files, json_true());

    js_each (row, rows) {
        bool is_found = json_object_get(found, js_str_or(row, "path", ""));
        const char *reason = is_found ? NULL : reason_to_go(arena, directory, row);
        if (reason && remove_document(library->store, row, reason, removed, err) < 0)
            return -1;
    }
    return 0;
}
