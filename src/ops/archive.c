#include "ops/archive.h"

#include <string.h>
#include <unistd.h>

#include "base/base64.h"
#include "base/str.h"
#include "catalog/slug.h"
#include "context/uploads.h"
#include "methods/answers.h"
#include "methods/report.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/path.h"
#include "peers/mailbox.h"
#include "peers/task.h"
#include "store/calls.h"

#define DAY_MS (24.0 * 60 * 60 * 1000)

enum {
    DEFAULT_AGE_DAYS = 30
};

static void add_json(json_t *files, const char *name, const json_t *value)
{
    struct buf text = {0};
    js_write(&text, value, JSON_INDENT(2));
    buf_putc(&text, '\n');
    js_set_str(files, name, text.data);
    buf_release(&text);
}

/* Every list of panellists in the inputs, whatever the method called it. */
static json_t *registry_snapshot(struct arena *arena, const json_t *inputs)
{
    json_t *snapshot = js_own(arena, json_object());
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)inputs, key, value)
        if (js_at(value, "0.pricing"))
            json_object_set(snapshot, key, value);
    return snapshot;
}

static void add_calls(struct arena *arena, json_t *files, const struct call_records *calls)
{
    json_t *list = js_own(arena, json_array());
    for (const struct call_record *call = calls->list; call < calls->list + calls->count; call++) {
        json_t *entry = js_push(list, json_object());
        js_set_str(entry, "role", call->role);
        js_set_str(entry, "slug", call->slug);
        js_set_str(entry, "model_id", call->model_id);
        js_set_str(entry, "status", call->status);
        js_set_str(entry, "started_at", clock_iso(arena, call->started_ms));
        js_set_int(entry, "latency_ms", call->latency_ms);
        js_set_int(entry, "tokens_in", call->tokens_in);
        js_set_int(entry, "tokens_out", call->tokens_out);
        js_set_num(entry, "cost_usd", money_to_usd(call->cost));
        js_set_bool(entry, "cost_known", call->cost_known);
        js_set_str(entry, "error", call->error);
        if (call->text && !strcmp(call->role, ROLE_MEMBER))
            js_set_str(files, arena_printf(arena, "responses/%s.md", call->slug), call->text);
        else
            js_set_optional(entry, "text", call->text);
    }
    add_json(files, "calls.json", list);
}

/* An image is given the ending of its real type, so that a viewer opens it whatever its label. */
static void add_attachment(struct arena *arena, json_t *files, json_t *attachment, size_t number)
{
    const char *name = arena_printf(arena, "attachments/%zu-%s", number,
                                    slug_of(arena, js_str_or(attachment, "label", "")));
    if (!js_str(attachment, "image_data")) {
        js_set_optional(files, name, js_str(attachment, "text"));
        return;
    }
    const char *ending = str_replace(arena, js_str(attachment, "media_type"), "image/", ".");
    bool has_it = str_ends(name, ending) || (str_eq(ending, ".jpeg") && str_ends(name, ".jpg"));
    js_set(files, arena_printf(arena, "%s%s", name, has_it ? "" : ending), json_incref(attachment));
}

/* An object from each file's name to its text, or to the attachment that is its image. */
static json_t *gather_files(struct op_call *call, const struct run_record *record,
                            struct error *err)
{
    struct arena *arena = call->site.arena;
    struct call_records calls;
    const json_t *report = report_load(arena, call->site.store, record, err);
    const json_t *inputs = report ? runs_inputs(call->site.store, arena, record->id, err) : NULL;
    if (!inputs || calls_load(call->site.store, arena, record->id, &calls, err) < 0)
        return NULL;

    json_t *files = js_own(arena, json_object());
    js_set_optional(files, "prompt.txt", js_str(inputs, "prompt"));
    js_set_optional(files, "synthesis.md", js_str(report, "synthesis"));
    add_json(files, "result.json", report);
    add_json(files, "registry_snapshot.json", registry_snapshot(arena, inputs));
    add_calls(arena, files, &calls);
    js_each (attachment, js_at(inputs, "attachments"))
        add_attachment(arena, files, attachment, attachment_index + 1);
    return files;
}

static int write_file(struct arena *arena, const char *path, const json_t *content,
                      struct error *err)
{
    const char *bytes = json_string_value(content);
    size_t length = json_string_length(content);
    if (!bytes)
        bytes = base64_decode(arena, js_str(content, "image_data"), &length);
    if (file_make_folder(path_parent(arena, path), err) < 0)
        return -1;
    return file_write(path, bytes, length, err);
}

int archive_export(struct op_call *call, json_t *result, struct error *err)
{
    struct arena *arena = call->site.arena;
    struct run_record record;
    json_t *files = op_find_run(call, &record, err) == 0 ? gather_files(call, &record, err) : NULL;
    if (!files)
        return -1;
    const char *folder = path_absolute(arena, NULL, js_str(call->args, "dir"));
    const char **names = js_names(arena, files);
    for (const char **name = names; *name; name++)
        if (file_exists(path_join(arena, folder, *name)))
            return fail_with(err, ERROR_INVALID_INPUT,
                             "%s already exists, so nothing was written. Export to a new folder.",
                             path_join(arena, folder, *name));

    js_set_str(result, "run_id", record.id);
    js_set_str(result, "dir", folder);
    json_t *written = js_set(result, "files", json_array());
    for (const char **name = names; *name; name++) {
        const char *path = path_join(arena, folder, *name);
        if (write_file(arena, path, json_object_get(files, *name), err) < 0)
            return -1;
        js_push(written, js_text(*name));
    }
    return 0;
}

/*
 * Only files that consult wrote are removed, by name, from folders of runs in its own store:
 * another program keeps its runs in the same place. Returns 1 if the run was pruned.
 */
static int prune(struct op_call *call, struct arena *arena, const char *id, struct error *err)
{
    const char *home = engine_home(call->site.engine), *folder = run_folder(arena, home, id);
    struct lock *lock;
    if (run_try_lock(arena, home, id, &lock, err) < 0)
        return -1;
    if (!lock)
        return 0;
    int status = runs_prune(call->site.store, id, err);
    if (status == 0) {
        unlink(path_join(arena, folder, RUN_LOG_FILE));
        unlink(path_join(arena, folder, RUN_REPORT_FILE));
        unlink(path_join(arena, folder, RUN_LOCK_FILE));
        rmdir(folder);
    }
    lock_free(lock);
    return status < 0 ? -1 : 1;
}

/* Returns 1 if the run's text was removed, or in a dry run would be, and adds its size to `freed`.
 */
static int collect(struct op_call *call, struct run_record *record, int64_t *freed,
                   struct error *err)
{
    struct arena *scratch = arena_new();
    int64_t bytes = 0;
    int status =
        run_check_alive(call->site.store, scratch, engine_home(call->site.engine), record, err);
    if (status == 0)
        status = runs_text_bytes(call->site.store, record->id, &bytes, err);
    if (status == 0 && record->state != RUN_RUNNING)
        status = js_true(call->args, "dry_run") ? 1 : prune(call, scratch, record->id, err);
    *freed += status == 1 ? bytes : 0;
    arena_free(scratch);
    return status;
}

int archive_gc(struct op_call *call, json_t *result, struct error *err)
{
    struct arena *arena = call->site.arena;
    const char *home = engine_home(call->site.engine);
    double days = js_num(call->args, "older_than_days", DEFAULT_AGE_DAYS);
    int64_t age_ms = (int64_t)(days * DAY_MS), before_ms = clock_wall_ms() - age_ms;
    bool dry_run = js_true(call->args, "dry_run");
    struct store *store = op_store(call, err);
    struct run_records old;
    int64_t total, removed = 0, freed = 0;
    if (!store || runs_count_kept(store, &total, err) < 0 ||
        runs_older(store, arena, before_ms, &old, err) < 0)
        return -1;
    for (size_t i = 0; i < old.count; i++) {
        int collected = collect(call, &old.list[i], &freed, err);
        if (collected < 0)
            return -1;
        removed += collected;
    }
    if (!dry_run)
        uploads_sweep(arena, home, age_ms);
    if (!dry_run && mailbox_sweep(arena, home, store, err) < 0)
        return -1;
    struct task_site site = {arena, store, home};
    struct task_sweep tasks;
    if (task_collect(&site, before_ms, dry_run, &tasks, err) < 0)
        return -1;
    if ((removed || tasks.count) && !dry_run && store_compact(store, err) < 0)
        return -1;
    js_set_int(result, "removed_runs", removed);
    js_set_int(result, "kept_runs", total - removed);
    js_set_int(result, "removed_tasks", tasks.count);
    js_set_int(result, "freed_bytes", freed + tasks.bytes);
    js_set_num(result, "older_than_days", days);
    js_set_bool(result, "dry_run", dry_run);
    return 0;
}
