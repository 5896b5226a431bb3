#include "setup/install.h"

#include "os/file.h"
#include "os/path.h"
#include "setup/copy.h"
#include "setup/hook_files.h"
#include "setup/pi_extension.h"
#include "setup/preview.h"
#include "setup/tour.h"

static void describe(const struct survey *survey, const struct undoing *undoing, json_t *row)
{
    js_each (name, undoing->restored)
        tour_note(row, "\"%s\" is as it was before the install.", json_string_value(name));
    js_each (name, undoing->stranded) {
        const char *backup = record_backup(survey->record, survey->receipt);
        if (file_exists(backup))
            tour_note(row, "\"%s\" has changed since, so it stays. The old one is in %s.",
                      json_string_value(name), path_display(survey->arena, backup));
        else
            tour_note(row, "\"%s\" cannot be put back, because its backup is gone. Add it again.",
                      json_string_value(name));
    }
}

static int uninstall_from(struct tour *tour, const struct survey *survey, json_t *row,
                          struct error *err)
{
    struct undoing undoing;
    if (survey_undo(survey, &undoing, err) < 0)
        return -1;
    describe(survey, &undoing, row);
    bool changes = !content_eq(undoing.content, document_content(survey->document));
    bool has_stranded = json_array_size(undoing.stranded) > 0;
    if (changes)
        js_set_str(row, "action", json_array_size(undoing.restored) ? "restored" : "removed");
    else if (has_stranded)
        js_set_str(row, "action", "unchanged");

    if (changes && tour->options->dry_run) {
        js_set_str(row, "diff",
                   preview_changes(tour->arena, survey->host, survey->servers, undoing.servers));
        return document_check_writable(survey->document, err);
    }
    int status = changes ? document_save(survey->document, undoing.content, err) : 0;
    if (status != 0 || !survey->receipt || tour->options->dry_run)
        return status;
    return record_forget(tour->record, survey->receipt, has_stranded, err);
}

int uninstall_run(struct arena *arena, const char *home, const struct install_options *options,
                  json_t *result, struct error *err)
{
    struct tour *tour = tour_begin(arena, home, options, result, err);
    if (!tour)
        return -1;
    /* Folders that install made may hold several hosts' files, so they go last. */
    const json_t *receipts = js_own(arena, json_deep_copy(tour->record->receipts));
    for (const struct host *host = hosts; host->name; host++)
        for (const char **file = record_files(tour->record, host); *file; file++)
            if (tour_includes(tour, host, true))
                tour_visit(tour, host, *file, uninstall_from);
    hook_files_remove(tour, false);
    pi_extension_remove(tour);
    for (size_t i = json_array_size(receipts); i && !options->dry_run; i--) {
        const char **folders = js_names(arena, js_at(json_array_get(receipts, i - 1), "folders"));
        for (; *folders; folders++)
            user_file_discard_folder(*folders);
    }
    /* An entry that was pasted by hand has no receipt, so naming hosts never takes the copy. */
    if (!options->dry_run && !*options->hosts && !json_array_size(tour->record->receipts))
        copy_discard(arena, home);
    return 0;
}
