#include "setup/tour.h"

#include "base/alloc.h"
#include "base/str.h"
#include "os/env.h"
#include "os/path.h"

struct tour *tour_begin(struct arena *arena, const char *home,
                        const struct install_options *options, json_t *result, struct error *err)
{
    for (const char *const *name = options->hosts; *name; name++)
        if (!host_find(arena, *name, err))
            return NULL;
    if (!env_user_home(arena))
        return fail_null(err, ERROR_INTERNAL, "Hosts' files cannot be found. Set HOME.");
    if (!options->dry_run && document_lock(arena, home, err) < 0)
        return NULL;
    struct tour *tour = arena_alloc(arena, sizeof *tour);
    *tour = (struct tour){
        .arena = arena,
        .options = options,
        .home = home,
        .server = entry_server(arena, home),
        .record = record_load(arena, home, err),
        .result = result,
        .visited = js_own(arena, must(json_object())),
    };
    tour->server.start = options->start;
    js_set_bool(result, "dry_run", options->dry_run);
    js_set_bool(result, "complete", true);
    js_set(result, "hosts", json_array());
    js_set(result, "hooks", json_array());
    js_set(result, "extensions", json_array());
    js_set(result, "restart", json_array());
    js_set(result, "warnings", json_array());
    return tour->record ? tour : NULL;
}

bool tour_includes(const struct tour *tour, const struct host *host, bool here)
{
    return *tour->options->hosts ? str_index(tour->options->hosts, host->name) >= 0 : here;
}

void tour_note(json_t *row, const char *format, ...)
{
    struct buf note = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&note, format, args);
    va_end(args);
    js_push(js_at(row, "notes"), js_text(buf_text(&note)));
    buf_release(&note);
}

static json_t *new_row(const struct tour *tour, const struct host *host, const char *path)
{
    struct arena *arena = tour->arena;
    json_t *row = js_own(arena, must(json_object()));
    js_set_str(row, "host", host->name);
    js_set_str(row, "title", host->title);
    js_set_str(row, "file", path_display(arena, path));
    js_set_str(row, "action", NULL);
    js_set_str(row, "problem", NULL);
    js_set(row, "notes", json_array());
    return row;
}

/* People link one file into several hosts. It has one entry, which the first of them shapes. */
static int step_once(struct tour *tour, const struct survey *survey, json_t *row, tour_step *step,
                     struct error *err)
{
    const char *place =
        arena_printf(tour->arena, "%s %s", survey->host->key, survey->document->file.target);
    const json_t *first = json_object_get(tour->visited, place);
    if (!first || str_eq(js_str(first, "host"), survey->host->name) || !js_str(first, "action")) {
        json_object_set(tour->visited, place, row);
        return step(tour, survey, row, err);
    }
    js_copy(row, first, "action");
    js_copy(row, first, "problem");
    tour_note(row, "It shares its file with %s.", js_str(first, "title"));
    return 0;
}

static void report(struct tour *tour, const char *list, json_t *row, const struct error *problem)
{
    if (problem) {
        js_set_str(row, "action", "left_alone");
        js_set_str(row, "problem", problem->message);
        json_array_clear(js_at(row, "notes"));
        js_set_bool(tour->result, "complete", false);
    }
    const char *action = js_str(row, "action"), *title = js_str(row, "title");
    if (action)
        json_array_append(js_at(tour->result, list), row);
    json_t *restart = js_at(tour->result, "restart");
    if (action && !js_str(row, "problem") && !str_eq(action, "unchanged") &&
        str_index(js_names(tour->arena, restart), title) < 0)
        js_push(restart, js_text(title));
}

bool tour_edit(struct tour *tour, const char *list, const struct host *host, const char *path,
               tour_editor *edit, const void *data)
{
    struct error err;
    json_t *row = NULL;
    int status = USER_FILE_CHANGED;
    for (int i = 0; i < DOCUMENT_ATTEMPTS && status == USER_FILE_CHANGED; i++) {
        row = new_row(tour, host, path);
        status = edit(tour, path, data, row, &err);
    }
    report(tour, list, row, status == 0 ? NULL : &err);
    return status == 0;
}

struct errand {
    const struct host *host;
    tour_step *step;
};

static int survey_and_step(struct tour *tour, const char *path, const void *data, json_t *row,
                           struct error *err)
{
    const struct errand *errand = data;
    const struct survey *survey = survey_take(tour->record, &tour->server, errand->host, path, err);
    return survey ? step_once(tour, survey, row, errand->step, err) : -1;
}

void tour_visit(struct tour *tour, const struct host *host, const char *path, tour_step *step)
{
    tour_edit(tour, "hosts", host, path, survey_and_step, &(struct errand){host, step});
}
