#include "setup/document.h"

#include <string.h>

#include "os/file.h"
#include "os/lock.h"
#include "os/path.h"

enum {
    LOCK_PATIENCE_MS = 10000,
};

static void release(void *lock)
{
    lock_free(lock);
}

int document_lock(struct arena *arena, const char *home, struct error *err)
{
    if (file_make_folder(home, err) < 0)
        return -1;
    const char *path = path_join(arena, home, "setup.lock");
    struct lock *lock;
    if (lock_wait(path, LOCK_PATIENCE_MS, &lock, err) < 0)
        return -1;
    if (arena_defer(arena, release, lock))
        return 0;
    return fail_with(err, ERROR_INTERNAL,
                     "Another consult is changing settings. Let it finish, and try again.");
}

static void *blame(const struct document *document, struct error *err)
{
    return fail_null(err, ERROR_INVALID_INPUT, "%s: %s. Mend the file there and try again.",
                     document->name, err->message);
}

struct document *document_open(struct arena *arena, const char *path,
                               const struct edit_format *format, struct error *err)
{
    struct document *document = arena_alloc(arena, sizeof *document);
    *document = (struct document){arena, format, .name = path_display(arena, path)};
    struct user_file *file = &document->file;
    if (user_file_read(arena, path, DOCUMENT_LIMIT, file, err) < 0)
        return NULL;
    document->text = text_decode_exact(arena, file->bytes, file->length, &document->form);
    if (!document->text)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "%s is damaged, or is not text. Save it as UTF-8 and try again.",
                         document->name);
    document->root = edit_read(arena, format, document->text, err);
    return document->root ? document : blame(document, err);
}

const char *document_edit(const struct document *document, const char *text,
                          const char *const *keys, const json_t *value, struct error *err)
{
    if (!text)
        return NULL;
    text = edit_update(document->arena, document->format, text, keys, value, err);
    return text ? text : blame(document, err);
}

struct content document_content(const struct document *document)
{
    const struct user_file *file = &document->file;
    return (struct content){file->exists ? file->bytes : NULL, file->length};
}

struct content document_encode(const struct document *document, const char *text)
{
    struct buf bytes = {0};
    text_encode(&bytes, text, &document->form);
    size_t length = bytes.length;
    return (struct content){buf_finish(&bytes, document->arena), length};
}

bool content_eq(struct content a, struct content b)
{
    if (!a.bytes || !b.bytes)
        return a.bytes == b.bytes;
    return a.length == b.length && !memcmp(a.bytes, b.bytes, a.length);
}

int document_check_writable(const struct document *document, struct error *err)
{
    if (!document->file.read_only)
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "%s is read-only. Make it writable and try again, or edit it yourself.",
                     document->name);
}

int document_save(const struct document *document, struct content content, struct error *err)
{
    struct arena *arena = document->arena;
    if (document_check_writable(document, err) < 0 ||
        file_make_folder(path_parent(arena, document->file.target), err) < 0)
        return -1;
    int status = user_file_replace(arena, &document->file, content.bytes, content.length, err);
    if (status == USER_FILE_CHANGED)
        error_set(err, ERROR_INTERNAL,
                  "Another program keeps changing %s. Close that program and try again.",
                  document->name);
    return status;
}
