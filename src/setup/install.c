#include "setup/install.h"

#include <string.h>

#include "backends/agents/agents.h"
#include "base/alloc.h"
#include "base/str.h"
#include "base/utf8.h"
#include "catalog/vault.h"
#include "os/path.h"
#include "setup/copy.h"
#include "setup/hook_files.h"
#include "setup/latest.h"
#include "setup/pi_extension.h"
#include "setup/preview.h"
#include "setup/switches.h"
#include "setup/tour.h"

/* Our entry, with the environment of those that it replaces. Their names go into `replaced`. */
static json_t *plan_entry(const struct tour *tour, const struct survey *survey, json_t *replaced,
                          json_t *row)
{
    struct arena *arena = tour->arena;
    json_t *entry = entry_build(arena, survey->host, &tour->server, survey->ours), *tool;
    const char *name;
    json_object_foreach (survey->predecessors, name, tool) {
        if (!tour->options->replace) {
            tour_note(row, "\"%s\" runs %s, which consult replaces. `--replace` swaps it for ours.",
                      name, json_string_value(tool));
            continue;
        }
        js_push(replaced, js_text(name));
        tour_note(row, "It takes the place of \"%s\" (%s), and keeps its environment.", name,
                  json_string_value(tool));
        js_each (clash,
                 entry_inherit(arena, survey->host, entry, json_object_get(survey->servers, name)))
            tour_note(row, "\"%s\" had another value for %s, which is only in the backup now.",
                      name, json_string_value(clash));
    }
    return entry;
}

static void note_surprises(const struct tour *tour, const struct survey *survey,
                           const json_t *entry, json_t *row)
{
    const char *home = js_str(entry_env(survey->host, entry), "CONSULT_HOME");
    if (home && !tour->server.home)
        tour_note(row, "The entry still sets CONSULT_HOME to %s. Remove that to use ~/.consult.",
                  home);
    if (entry_is_off(entry))
        tour_note(row, "The entry is switched off. Switch it on there to use consult.");
    if (survey->extension && !tour->options->replace)
        tour_note(row, "The extension %s is installed too. `--replace` swaps it for ours.",
                  survey->extension);
    js_each (note, survey_project_notes(survey, &tour->server))
        tour_note(row, "%s", json_string_value(note));
}

static int write_entry(struct tour *tour, const struct survey *survey, const json_t *entry,
                       const json_t *replaced, struct error *err)
{
    const struct document *document = survey->document;
    const char *key = survey->host->key;
    const char *text = document_edit(document, document->text, KEYS(key, ENTRY_NAME), entry, err);
    for (const char **name = js_names(tour->arena, replaced); *name; name++)
        if (!str_eq(*name, ENTRY_NAME))
            text = document_edit(document, text, KEYS(key, *name), NULL, err);
    struct undoing undoing;
    if (!text || document_check_writable(document, err) < 0 ||
        survey_undo(survey, &undoing, err) < 0)
        return -1;
    if (tour->options->dry_run)
        return 0;
    struct record_change change = {
        .host = survey->host,
        .path = survey->path,
        .document = document,
        .text = text,
        .program = entry_target(tour->arena, entry),
        .replaced = replaced,
        .original = undoing.content,
    };
    if (record_keep(tour->record, &change, err) < 0)
        return -1;
    return document_save(document, document_encode(document, text), err);
}

static const char *preview(const struct survey *survey, json_t *entry, const json_t *replaced)
{
    json_t *after = js_own(survey->arena, must(json_object()));
    json_object_update(after, survey->servers);
    js_each (name, replaced)
        json_object_del(after, json_string_value(name));
    json_object_set(after, ENTRY_NAME, entry);
    return preview_changes(survey->arena, survey->host, survey->servers, after);
}

static int install_in(struct tour *tour, const struct survey *survey, json_t *row,
                      struct error *err)
{
    const char *obstacle = survey_obstacle(survey, tour->options->replace);
    if (obstacle)
        return fail_with(err, ERROR_INVALID_INPUT, "%s", obstacle);
    json_t *replaced = js_own(tour->arena, must(json_array()));
    json_t *entry = plan_entry(tour, survey, replaced, row);
    note_surprises(tour, survey, entry, row);
    if (!json_array_size(replaced) && json_equal(entry, survey->ours)) {
        js_set_str(row, "action", "unchanged");
        return 0;
    }
    js_set_str(row, "action",
               json_array_size(replaced) ? "replaced"
               : survey->ours            ? "updated"
                                         : "added");
    if (tour->options->dry_run)
        js_set_str(row, "diff", preview(survey, entry, replaced));
    return write_entry(tour, survey, entry, replaced, err);
}

bool install_is_shell_key(const struct catalog *catalog, const struct provider *provider)
{
    if (!str_eq(provider->key_from, KEY_FROM_ENVIRONMENT))
        return false;
    for (const char **name = provider->key_names; *name; name++)
        if (!str_blank(json_string_value(json_object_get(catalog->home_env, *name))) ||
            vault_has(catalog->vault, *name))
            return false;
    return true;
}

static void report_shell_keys(struct catalog *catalog, json_t *result)
{
    struct arena *arena = catalog->arena;
    json_t *variables = js_set(result, "shell_keys", json_array());
    for (const char **name = catalog_names(catalog, "providers"); *name; name++) {
        const struct provider *provider = provider_find(catalog, *name);
        if (!install_is_shell_key(catalog, provider) ||
            str_index(js_names(arena, variables), provider->key_name) >= 0)
            continue;
        js_push(variables, js_text(provider->key_name));
        js_push(js_at(result, "warnings"),
                js_text(arena_printf(arena,
                                     "%s is set only in this shell, and many hosts will not pass "
                                     "it on. Store it with `consult keys set %s`.",
                                     provider->key_name, *name)));
    }
}

static int check_server(const struct server *server, struct error *err)
{
    if (!server->program)
        return fail_with(err, ERROR_INTERNAL,
                         "consult cannot find its own program file. Start it again by its path.");
    const char *paths[] = {server->program, server->home ? server->home : ""};
    for (size_t i = 0; i < COUNT(paths); i++)
        if (!utf8_is_valid(paths[i], strlen(paths[i])))
            return fail_with(err, ERROR_INVALID_INPUT,
                             "The path %s is not UTF-8, so no host's file can hold it. Rename it.",
                             paths[i]);
    return 0;
}

/* Makes sure that the server's program will still be there once a passing one has gone. */
static int keep_program(const struct tour *tour, const struct catalog *catalog, struct error *err)
{
    const struct server *server = &tour->server;
    if (!server->source || (server->start == ENTRY_LATEST && !peer_features(catalog).messages))
        return 0;
    js_push(js_at(tour->result, "warnings"),
            js_text(arena_printf(tour->arena,
                                 "This consult runs from a package manager's cache, which does not "
                                 "last, so a copy is kept as %s. To upgrade the copy, run "
                                 "`install` from a newer release.",
                                 path_display(tour->arena, server->program))));
    return tour->options->dry_run ? 0 : copy_make(tour->arena, server->source, catalog->home, err);
}

static void follow_messages(struct tour *tour, const struct catalog *catalog)
{
    if (peer_features(catalog).messages)
        hook_files_add(tour);
    else
        hook_files_remove(tour, true);
}

int install_hooks(const struct catalog *catalog, json_t *result, struct error *err)
{
    const struct install_options options = {.hosts = (const char *const[]){NULL}};
    struct tour *tour = tour_begin(catalog->arena, catalog->home, &options, result, err);
    if (!tour)
        return -1;
    if (peer_features(catalog).messages &&
        (check_server(&tour->server, err) < 0 || keep_program(tour, catalog, err) < 0))
        return -1;
    follow_messages(tour, catalog);
    return 0;
}

int install_run(struct catalog *catalog, const struct install_options *options, json_t *result,
                struct error *err)
{
    struct arena *arena = catalog->arena;
    struct tour *tour = tour_begin(arena, catalog->home, options, result, err);
    if (!tour || check_server(&tour->server, err) < 0 ||
        (options->start == ENTRY_LATEST && latest_check(arena, err) < 0) ||
        switches_set(catalog, options->switches, options->dry_run, result, err) < 0 ||
        keep_program(tour, catalog, err) < 0)
        return -1;
    js_set_str(result, "program", tour->server.program);
    for (const struct host *host = hosts; host->name; host++)
        if (tour_includes(tour, host, host_is_here(arena, host)))
            tour_visit(tour, host, host_file(arena, host), install_in);
    pi_extension_add(tour);
    follow_messages(tour, catalog);
    if (!json_array_size(js_at(result, "hosts")))
        json_object_set(result, "snippet", entry_snippet(arena, &tour->server));

    struct error fault;
    if (!options->dry_run && agents_record_places(catalog, &fault) < 0)
        js_push(js_at(result, "warnings"), js_text(fault.message));
    report_shell_keys(catalog, result);
    return 0;
}
