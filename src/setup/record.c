#include "setup/record.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/hash.h"
#include "base/str.h"
#include "os/file.h"
#include "os/path.h"

enum {
    RECORD_VERSION = 1
};

static const char *record_path(const struct record *record)
{
    return path_join(record->arena, record->folder, "record.json");
}

struct record *record_load(struct arena *arena, const char *home, struct error *err)
{
    struct record *record = arena_alloc(arena, sizeof *record);
    *record = (struct record){arena, path_join(arena, home, "install"),
                              js_own(arena, must(json_array()))};
    struct error ignored;
    const json_t *saved = js_read(arena, file_read_text(arena, record_path(record), MIB, &ignored));
    if (js_int(saved, "version", 0) > RECORD_VERSION)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "%s was written by a later version of consult. Use that version.",
                         path_display(arena, record_path(record)));
    js_each (receipt, js_at(saved, "receipts"))
        if (js_str(receipt, "host") && js_str(receipt, "file"))
            json_array_append(record->receipts, receipt);
    return record;
}

static int save(const struct record *record, struct error *err)
{
    if (!json_array_size(record->receipts)) {
        user_file_discard(record_path(record));
        user_file_discard_folder(record->folder);
        return 0;
    }
    json_t *saved = json_pack("{sisO}", "version", RECORD_VERSION, "receipts", record->receipts);
    struct buf text = {0};
    js_write(&text, js_own(record->arena, saved), JSON_INDENT(2));
    buf_putc(&text, '\n');
    int status = file_write(record_path(record), text.data, text.length, err);
    buf_release(&text);
    return status;
}

json_t *record_find(const struct record *record, const struct host *host, const char *path)
{
    js_each (receipt, record->receipts)
        if (str_eq(js_str(receipt, "host"), host->name) && str_eq(js_str(receipt, "file"), path))
            return receipt;
    return NULL;
}

static const char *digest(const struct document *document, const char *text)
{
    return arena_printf(document->arena, "%016" PRIx64 "-%zu", hash_text(HASH_START, text),
                        document_encode(document, text).length);
}

bool record_is_current(const json_t *receipt, const struct document *document)
{
    return str_eq(js_str(receipt, "written"), digest(document, document->text));
}

static const char *backup_path(const struct record *record, const json_t *receipt, const char *kind)
{
    /* The name is only a label, so that a person can tell which backup is which. */
    return arena_printf(record->arena, "%s/%s-%08" PRIx32 ".%s", record->folder,
                        path_name(js_str(receipt, "host")),
                        (uint32_t)hash_text(HASH_START, js_str(receipt, "file")), kind);
}

const char *record_backup(const struct record *record, const json_t *receipt)
{
    return backup_path(record, receipt, "original");
}

const struct document *record_original(const struct record *record, const json_t *receipt,
                                       const struct edit_format *format)
{
    if (!receipt)
        return NULL;
    struct error ignored;
    const struct document *original =
        document_open(record->arena, record_backup(record, receipt), format, &ignored);
    bool existed = !json_is_false(js_at(receipt, "existed"));
    return original && original->file.exists == existed ? original : NULL;
}

const char **record_files(const struct record *record, const struct host *host)
{
    json_t *files = js_own(record->arena, must(json_object()));
    js_each (receipt, record->receipts)
        if (str_eq(js_str(receipt, "host"), host->name))
            js_set_bool(files, js_str(receipt, "file"), true);
    const char *current = host_file(record->arena, host);
    if (file_exists(current))
        js_set_bool(files, current, true);
    return js_names(record->arena, files);
}

static int back_up(const char *path, struct content content, struct error *err)
{
    if (content.bytes)
        return file_write(path, content.bytes, content.length, err);
    user_file_discard(path);
    return 0;
}

static void add_to_list(json_t *receipt, const char *key, const json_t *more)
{
    json_t *list = json_array();
    json_array_extend(list, (json_t *)more);
    json_array_extend(list, js_at(receipt, key));
    js_set(receipt, key, list);
}

static json_t *missing_folders(struct arena *arena, const char *path)
{
    json_t *folders = js_own(arena, must(json_array()));
    while (!file_exists(path = path_parent(arena, path)) && *path == '/')
        js_push(folders, js_text(path));
    return folders;
}

int record_keep(struct record *record, const struct record_change *change, struct error *err)
{
    const struct document *document = change->document;
    json_t *receipt = record_find(record, change->host, change->path);
    if (!receipt)
        receipt = js_push(record->receipts, json_object());
    js_set_str(receipt, "host", change->host->name);
    js_set_str(receipt, "file", change->path);

    struct content previous = document_content(document);
    if (content_eq(previous, change->original))
        previous.bytes = NULL;
    if (file_make_folder(record->folder, err) < 0 ||
        back_up(backup_path(record, receipt, "previous"), previous, err) < 0 ||
        back_up(record_backup(record, receipt), change->original, err) < 0)
        return -1;

    js_set_str(receipt, "program", change->program);
    js_set_str(receipt, "written", digest(document, change->text));
    js_set_bool(receipt, "existed", change->original.bytes != NULL);
    add_to_list(receipt, "replaced", change->replaced);
    add_to_list(receipt, "folders", missing_folders(record->arena, document->file.target));
    return save(record, err);
}

int record_forget(struct record *record, const json_t *receipt, bool keep_backups,
                  struct error *err)
{
    if (!keep_backups) {
        user_file_discard(backup_path(record, receipt, "previous"));
        user_file_discard(record_backup(record, receipt));
    }
    js_each (each, record->receipts) {
        if (each == receipt) {
            js_own(record->arena, json_incref(each));
            json_array_remove(record->receipts, each_index);
            break;
        }
    }
    return save(record, err);
}
