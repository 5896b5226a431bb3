#include "knowledge/freshness.h"

#include "base/str.h"
#include "knowledge/draft.h"
#include "os/file.h"
#include "os/path.h"

/* The row is read again under the lock, since another process may have changed or deleted it. */
static int store_again(const struct library *library, struct arena *arena, int64_t id,
                       const struct draft *draft, struct error *err)
{
    if (store_begin(library->store, err) < 0)
        return -1;
    struct document_record document;
    int status = documents_find(library->store, arena, library->project, id, &document, err);
    if (status == 0 && document.id)
        status = draft_store(library->store, draft, &document, err);
    return store_end(library->store, status, err);
}

static int check(const struct library *library, struct arena *arena, int64_t id,
                 enum freshness *state, struct error *err)
{
    struct document_record document;
    *state = STALE;
    if (documents_find(library->store, arena, library->project, id, &document, err) < 0)
        return -1;
    const char *path = document.path;
    /* A symlink put in the file's place leads to some other file, which nobody has added. */
    if (!document.id ||
        (path && !(roots_hold(library->roots, path) && str_eq(path_real(arena, path), path))))
        return 0;
    if (!path || str_eq(file_version(arena, path), document.stamp)) {
        *state = FRESH;
        return 0;
    }
    struct draft draft;
    struct error unreadable;
    if (draft_of_file(library, arena, path, &draft, &unreadable) < 0)
        return 0;
    *state = draft.digest == document.digest ? FRESH : REFRESHED;
    return store_again(library, arena, id, &draft, err);
}

int freshness_check(const struct library *library, int64_t document_id, enum freshness *state,
                    struct error *err)
{
    struct arena *scratch = arena_new();
    int status = check(library, scratch, document_id, state, err);
    arena_free(scratch);
    return status;
}
