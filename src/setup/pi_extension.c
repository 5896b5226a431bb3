#include "setup/pi_extension.h"

#include <string.h>

#include "base/embed.h"
#include "base/str.h"
#include "os/file.h"
#include "os/path.h"
#include "setup/copy.h"
#include "setup/predecessor.h"

/* In the repository it names the program on PATH. */
#define PROGRAM_FILE "program.js"

static const char *const files[] = {"package.json", "consult.js", "bridge.js", "session.js",
                                    PROGRAM_FILE};

/* With a name of its own, to keep its receipts apart from the server's. */
static const struct host settings = {
    "pi-extension", "Pi",
    .places = {{BASE_HOME, ".pi/agent", "settings.json", .variable = "PI_CODING_AGENT_DIR"}}};

static const struct host *find_pi(struct arena *arena)
{
    struct error unknown;
    return host_find(arena, "pi", &unknown);
}

static const char *our_folder(const struct tour *tour)
{
    return path_join(tour->arena, tour->home, "pi-extension");
}

/* The way to the first package or extension that is ours, or else that is pi-consult; or NULL. */
static const char *const *find_item(const struct tour *tour, const struct document *document,
                                    bool ours)
{
    for (const char *const *list = KEYS("packages", "extensions"); *list; list++) {
        js_each (item, js_at(document->root, *list)) {
            const char *source = js_str_or(item, "source", json_string_value(item));
            if (str_eq(source, our_folder(tour))
                    ? ours
                    : !ours && predecessor_of_package(tour->arena, source))
                return str_split(tour->arena,
                                 arena_printf(tour->arena, "%s.%zu", *list, item_index), '.');
        }
    }
    return NULL;
}

static const char *program_file(const struct tour *tour)
{
    const struct server *server = &tour->server;
    json_t *start = js_own(tour->arena, json_pack("{sss{ss*}}", "program", server->program, "env",
                                                  "CONSULT_HOME", server->home));
    return arena_printf(tour->arena, "export default %s;\n", js_dump(tour->arena, start));
}

static int write_files(const struct tour *tour, struct error *err)
{
    const struct server *server = &tour->server;
    /* Hosts that start the latest release need no copy of a passing program, but this does. */
    if (server->source && server->start == ENTRY_LATEST &&
        copy_make(tour->arena, server->source, tour->home, err) < 0)
        return -1;
    int status = file_make_folder(our_folder(tour), err);
    for (size_t i = 0; i < COUNT(files) && status == 0; i++) {
        const char *text = str_eq(files[i], PROGRAM_FILE)
                               ? program_file(tour)
                               : embed_text(path_join(tour->arena, "integrations/pi", files[i]));
        status =
            file_write(path_join(tour->arena, our_folder(tour), files[i]), text, strlen(text), err);
    }
    return status;
}

static void remove_files(const struct tour *tour)
{
    for (size_t i = 0; i < COUNT(files); i++)
        user_file_discard(path_join(tour->arena, our_folder(tour), files[i]));
    user_file_discard_folder(our_folder(tour));
}

/* The text with one item in place of another. NULL takes it out. */
static const char *swap(const struct document *document, const char *const *keys,
                        const json_t *item, struct error *err)
{
    return document_check_writable(document, err) < 0
               ? NULL
               : document_edit(document, document->text, keys, item, err);
}

static int add_to(struct tour *tour, const char *path, const void *data, json_t *row,
                  struct error *err)
{
    (void)data;
    bool replaces = tour->options->replace, dry_run = tour->options->dry_run;
    const struct document *document = document_open(tour->arena, path, &edit_jsonc, err);
    if (!document)
        return replaces ? -1 : 0;
    if (find_item(tour, document, true))
        return dry_run ? 0 : write_files(tour, err);
    const char *const *keys = replaces ? find_item(tour, document, false) : NULL;
    if (!keys)
        return 0;

    js_set_str(row, "action", "replaced");
    tour_note(
        row,
        "consult's own extension, in %s, takes the place of pi-consult, and reads its settings.",
        path_display(tour->arena, our_folder(tour)));
    struct record_change change = {
        &settings,
        path,
        document,
        .text = swap(document, keys, js_own(tour->arena, js_text(our_folder(tour))), err),
        .program = tour->server.program,
        .replaced = js_own(tour->arena, json_pack("[O]", edit_find(document->root, keys))),
        .original = document_content(document),
    };
    if (!change.text || dry_run)
        return change.text ? 0 : -1;
    if (write_files(tour, err) < 0 || record_keep(tour->record, &change, err) < 0)
        return -1;
    return document_save(document, document_encode(document, change.text), err);
}

/* The original bytes if nobody has edited the file since, and otherwise only the one item. */
static int put_back(const struct tour *tour, const struct document *document,
                    const char *const *keys, const json_t *receipt, struct error *err)
{
    const struct document *original = record_original(tour->record, receipt, &edit_jsonc);
    const char *text = swap(document, keys, js_at(receipt, "replaced.0"), err);
    if (!text || tour->options->dry_run)
        return text ? 0 : -1;
    bool is_untouched = original && record_is_current(receipt, document);
    return document_save(
        document, is_untouched ? document_content(original) : document_encode(document, text), err);
}

static int remove_from(struct tour *tour, const char *path, const void *data, json_t *row,
                       struct error *err)
{
    (void)data;
    const json_t *receipt = record_find(tour->record, &settings, path);
    const struct document *document = document_open(tour->arena, path, &edit_jsonc, err);
    if (!document)
        return receipt ? -1 : 0;
    const char *const *keys = find_item(tour, document, true);
    if (keys)
        js_set_str(row, "action", receipt ? "restored" : "removed");
    int status = keys ? put_back(tour, document, keys, receipt, err) : 0;
    if (status != 0 || !receipt || tour->options->dry_run)
        return status;
    return record_forget(tour->record, receipt, false, err);
}

void pi_extension_add(struct tour *tour)
{
    const struct host *pi = find_pi(tour->arena);
    if (tour_includes(tour, pi, host_is_here(tour->arena, pi)))
        tour_edit(tour, "extensions", pi, host_file(tour->arena, &settings), add_to, NULL);
}

void pi_extension_remove(struct tour *tour)
{
    const struct host *pi = find_pi(tour->arena);
    if (!tour_includes(tour, pi, true))
        return;
    bool is_undone = !tour->options->dry_run;
    for (const char **path = record_files(tour->record, &settings); *path; path++)
        is_undone &= tour_edit(tour, "extensions", pi, *path, remove_from, NULL);
    if (is_undone)
        remove_files(tour);
}
