#include "knowledge/ingest.h"

#include <string.h>

#include "base/str.h"
#include "base/utf8.h"
#include "knowledge/draft.h"
#include "knowledge/filing.h"
#include "knowledge/prune.h"
#include "knowledge/walk.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/path.h"

enum {
    PROGRESS_MS = 200,
    PROGRESS_STEPS = 25,
};

const char *const if_exists_names[] = {"skip", "allow", "replace", NULL};

/* One of the paths that were asked for. */
struct source {
    const char *directory; /* NULL if it names a file */
    const char **files;    /* real paths, NULL-ended; NULL if the path was no good */
};

struct batch {
    const struct library *library;
    const struct ingest *request;
    const char *folder;
    json_t *uploaded, *skipped, *removed, *errors;
    json_t *seen; /* its keys are the files so far */
    size_t done, total;
    size_t next_report;
    int64_t next_report_ms;
};

/* One file on its way in. Its arena goes when it is done. */
struct arrival {
    struct arena *arena;
    const char *path;
    bool named;
    struct draft draft;
    struct document_record document;
    const char *skip_reason;
    bool is_replacement;
};

static void note(json_t *list, const char *path, const char *key, const char *text)
{
    js_push(list, json_pack("{soso}", "sourcePath", js_text(path), key, js_text(text)));
}

/* Each report is a line in a log, or a message to a host, so they are kept few. */
static void show_progress(struct batch *batch)
{
    if (batch->total < 2)
        return;
    bool is_due = batch->done >= batch->next_report && clock_steady_ms() >= batch->next_report_ms;
    if (!is_due && batch->done < batch->total)
        return;
    library_progress(batch->library, batch->done, batch->total, "Read %zu of %zu files",
                     batch->done, batch->total);
    batch->next_report = batch->done + batch->total / PROGRESS_STEPS;
    batch->next_report_ms = clock_steady_ms() + PROGRESS_MS;
}

static struct source find_files(struct batch *batch, const char *path)
{
    const struct library *library = batch->library;
    struct source source = {0};
    struct error why;
    const char *real = str_blank(path) ? fail_null(&why, ERROR_INVALID_INPUT,
                                                   "The path is empty. Name a file or a directory.")
                                       : roots_resolve(library->arena, library->roots, path, &why);
    if (real && file_is_folder(real)) {
        source.directory = real;
        source.files = walk_folder(library->arena, library->roots, real, &why);
    } else if (real) {
        source.files = arena_array(library->arena, 2, sizeof *source.files);
        source.files[0] = real;
    }
    if (!source.files)
        note(batch->errors, path, "error", why.message);
    else if (!*source.files)
        note(batch->skipped, real, "reason", "It holds no documents that git does not ignore.");
    for (const char **file = source.files; file && *file; file++)
        batch->total++;
    return source;
}

/* Gives the document what this request says of it. True if that was news. */
static bool relabel(const struct batch *batch, struct arrival *file)
{
    struct document_record *document = &file->document, before = *document;
    if (batch->request->folder)
        document->folder = batch->folder;
    if (batch->request->shared)
        document->shared = json_is_true(batch->request->shared);
    document->named |= file->named;
    return document->shared != before.shared ||
           !(document->folder == before.folder || str_eq(document->folder, before.folder));
}

static int find_stored(const struct batch *batch, struct arrival *file, struct error *err)
{
    const struct library *library = batch->library;
    if (batch->request->are_uploads)
        return documents_find_upload(library->store, file->arena, library->project,
                                     path_name(file->path), &file->document, err);
    return documents_find_path(library->store, file->arena, library->project, file->path,
                               &file->document, err);
}

/* Finds the document that the file is stored as, and whether that is a reason to skip it. */
static int look_up(const struct batch *batch, struct arrival *file, struct error *err)
{
    enum if_exists rule = batch->request->if_exists;
    if (rule != IF_EXISTS_ALLOW && find_stored(batch, file, err) < 0)
        return -1;
    bool is_relabelled = relabel(batch, file);
    if (!file->document.id || rule != IF_EXISTS_SKIP)
        return 0;
    if (file->named)
        file->skip_reason = "It already exists. Set ifExists to replace to read it again.";
    else if (!is_relabelled && str_eq(file_version(file->arena, file->path), file->document.stamp))
        file->skip_reason = "It already exists, and has not changed.";
    return 0;
}

static int write_file(const struct batch *batch, struct arrival *file, struct error *err)
{
    /* Another process may have added or deleted it while it was being read. */
    if (look_up(batch, file, err) < 0)
        return -1;
    if (file->skip_reason)
        return 0;
    struct document_record *document = &file->document;
    file->is_replacement = document->id != 0;
    if (!file->is_replacement) {
        document->project = batch->library->project;
        document->path = batch->request->are_uploads ? NULL : file->path;
        document->title = path_name(file->path);
        document->created_ms = clock_wall_ms();
    }
    return draft_store(batch->library->store, &file->draft, document, err);
}

static void note_outcome(struct batch *batch, const struct arrival *file)
{
    if (file->skip_reason) {
        note(batch->skipped, file->path, "reason", file->skip_reason);
        return;
    }
    json_t *entry = js_push(batch->uploaded, json_object());
    js_set(entry, "documentId", filing_id(file->document.id));
    js_set_str(entry, "title", file->document.title);
    js_set_int(entry, "chunkCount", (int64_t)file->draft.chunks.count);
    js_set_str(entry, "sourcePath", file->path);
    js_set_optional(entry, "notice", file->draft.notice);
    if (file->is_replacement)
        js_set_bool(entry, "replaced", true);
    if (json_array_size(file->draft.redacted))
        js_set(entry, "redacted", json_incref(file->draft.redacted));
}

static int read_file(const struct batch *batch, struct arrival *file, struct error *err)
{
    if (!utf8_is_valid(file->path, strlen(file->path)))
        return fail_with(err, ERROR_INVALID_INPUT, "Its path is not valid UTF-8. Rename it.");
    return draft_of_file(batch->library, file->arena, file->path, &file->draft, err);
}

static int add_file(struct batch *batch, struct arrival *file, struct error *err)
{
    struct store *store = batch->library->store;
    if (look_up(batch, file, err) < 0)
        return -1;
    if (!file->skip_reason) {
        struct error why;
        if (read_file(batch, file, &why) < 0) {
            note(batch->errors, file->path, "error", why.message);
            return 0;
        }
        if (store_begin(store, err) < 0 || store_end(store, write_file(batch, file, err), err) < 0)
            return -1;
    }
    note_outcome(batch, file);
    return 0;
}

static int add_source(struct batch *batch, const struct source *source, struct error *err)
{
    for (const char **path = source->files; *path; path++, batch->done++) {
        if (library_is_stopped(batch->library))
            return 0;
        if (json_object_get(batch->seen, *path))
            continue;
        json_object_set_new_nocheck(batch->seen, *path, json_true());
        show_progress(batch);
        struct arrival file = {.arena = arena_new(), .path = *path, .named = !source->directory};
        int status = add_file(batch, &file, err);
        arena_free(file.arena);
        if (status < 0)
            return -1;
    }
    if (!source->directory)
        return 0;
    return prune_directory(batch->library, source->directory, source->files, batch->removed, err);
}

int ingest_paths(const struct library *library, const struct ingest *request, json_t *report,
                 struct error *err)
{
    struct batch batch = {.library = library, .request = request};
    if (filing_folder(library->arena, request->folder, &batch.folder, err) < 0)
        return -1;
    batch.uploaded = js_set(report, "uploaded", json_array());
    batch.skipped = js_set(report, "skipped", json_array());
    batch.removed = js_set(report, "removed", json_array());
    batch.errors = js_set(report, "errors", json_array());
    batch.seen = js_own(library->arena, json_object());

    size_t count = 0;
    while (request->paths[count])
        count++;
    struct source *sources = arena_array(library->arena, count, sizeof *sources);
    for (size_t i = 0; i < count && !library_is_stopped(library); i++)
        sources[i] = find_files(&batch, request->paths[i]);
    for (size_t i = 0; i < count; i++)
        if (sources[i].files && add_source(&batch, &sources[i], err) < 0)
            return -1;
    if (library_is_stopped(library))
        js_set_bool(report, "stopped", true);
    else
        show_progress(&batch);
    return 0;
}
