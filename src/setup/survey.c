#include "setup/survey.h"

#include "base/alloc.h"
#include "base/str.h"
#include "os/path.h"
#include "setup/predecessor.h"

static const char *find_extension(struct arena *arena, const struct host *host, const char *path)
{
    if (!host->packages)
        return NULL;
    struct error ignored;
    const char *list = path_join(arena, path_parent(arena, path), host->packages);
    const struct document *settings = document_open(arena, list, &edit_jsonc, &ignored);
    return settings ? predecessor_in_packages(arena, settings->root) : NULL;
}

static void sort_entries(struct survey *survey, const struct server *server)
{
    struct arena *arena = survey->arena;
    const char *name;
    json_t *entry;
    json_object_foreach (survey->servers, name, entry) {
        if (!entry_is_ours(arena, server, js_str(survey->receipt, "program"), entry))
            js_set_optional(survey->predecessors, name,
                            predecessor_of_command(arena, entry_words(arena, entry)));
        else if (str_eq(name, ENTRY_NAME))
            survey->ours = entry;
    }
}

struct survey *survey_take(const struct record *record, const struct server *server,
                           const struct host *host, const char *path, struct error *err)
{
    struct arena *arena = record->arena;
    struct document *document = document_open(arena, path, host->format, err);
    if (!document)
        return NULL;
    json_t *servers = json_object_get(document->root, host->key);
    if (servers && !json_is_object(servers) && !json_is_null(servers))
        return fail_null(err, ERROR_INVALID_INPUT,
                         "%s: %s is not a table of servers by name. Mend it and try again.",
                         document->name, host->key);
    struct survey *survey = arena_alloc(arena, sizeof *survey);
    *survey = (struct survey){
        .arena = arena,
        .host = host,
        .path = path,
        .record = record,
        .receipt = record_find(record, host, path),
        .document = document,
        .servers = servers,
        .predecessors = js_own(arena, must(json_object())),
        .extension = find_extension(arena, host, path),
    };
    sort_entries(survey, server);
    return survey;
}

const char *survey_obstacle(const struct survey *survey, bool replace)
{
    const char *tool = js_str(survey->predecessors, ENTRY_NAME), *file = survey->document->name;
    if (survey->ours || !js_at(survey->servers, ENTRY_NAME) || (tool && replace))
        return NULL;
    if (tool)
        return arena_printf(survey->arena,
                            "The entry \"" ENTRY_NAME "\" in %s runs %s. Run `consult install "
                            "--replace` to swap it for this consult.",
                            file, tool);
    return arena_printf(survey->arena,
                        "The entry \"" ENTRY_NAME "\" in %s runs another program. Rename or remove "
                        "it, and run `consult install`.",
                        file);
}

json_t *survey_project_notes(const struct survey *survey, const struct server *server)
{
    struct arena *arena = survey->arena;
    const struct host *host = survey->host;
    json_t *notes = js_own(arena, must(json_array())), *project, *entry;
    json_t *projects =
        host->projects ? json_object_get(survey->document->root, host->projects) : NULL;
    const char *folder, *name;
    json_object_foreach (projects, folder, project) {
        json_object_foreach (json_object_get(project, host->key), name, entry) {
            const char *tool = predecessor_of_command(arena, entry_words(arena, entry));
            if (!tool || entry_is_ours(arena, server, NULL, entry))
                continue;
            const char *effect = str_eq(name, ENTRY_NAME) ? "in place of" : "beside";
            js_push(
                notes,
                js_text(arena_printf(
                    arena,
                    "In %s, the project's own entry \"%s\" still runs %s %s this consult. Store "
                    "its keys with `consult keys set`, and remove it there with `%s mcp remove`.",
                    path_display(arena, folder), name, tool, effect, host->program)));
        }
    }
    return notes;
}

static void put_back_replaced(const struct survey *survey, const json_t *old_servers,
                              struct undoing *undoing)
{
    const char **names = js_names(survey->arena, js_at(survey->receipt, "replaced"));
    for (const char **name = names; *name; name++) {
        if (names + str_index(names, *name) != name)
            continue;
        json_t *old = json_object_get(old_servers, *name);
        const json_t *present = json_object_get(undoing->servers, *name);
        if (old && !present) {
            json_object_set(undoing->servers, *name, old);
            js_push(undoing->restored, js_text(*name));
        } else if (!json_equal(old, present)) {
            js_push(undoing->stranded, js_text(*name));
        }
    }
}

static int undo_by_editing(const struct survey *survey, const struct document *original,
                           struct undoing *undoing, struct error *err)
{
    const struct document *document = survey->document;
    const char *key = survey->host->key, *text = document->text;
    const char **names = js_names(survey->arena, undoing->restored);
    for (; *names; names++)
        text = document_edit(document, text, KEYS(key, *names),
                             json_object_get(undoing->servers, *names), err);
    if (survey->ours && !js_at(undoing->servers, ENTRY_NAME))
        text = document_edit(document, text, KEYS(key, ENTRY_NAME), NULL, err);
    if (original && !json_object_get(original->root, key) && !json_object_size(undoing->servers))
        text = document_edit(document, text, KEYS(key), NULL, err);
    if (!text)
        return -1;
    const char *rest = str_trim(survey->arena, text);
    bool is_ours_and_empty = original && !original->file.exists && (!*rest || str_eq(rest, "{}"));
    undoing->content = is_ours_and_empty ? (struct content){0} : document_encode(document, text);
    return 0;
}

int survey_undo(const struct survey *survey, struct undoing *undoing, struct error *err)
{
    struct arena *arena = survey->arena;
    const struct document *original =
        record_original(survey->record, survey->receipt, survey->host->format);
    *undoing = (struct undoing){
        .content = document_content(survey->document),
        .servers = js_own(arena, must(json_object())),
        .restored = js_own(arena, must(json_array())),
        .stranded = js_own(arena, must(json_array())),
    };
    json_object_update(undoing->servers, survey->servers);
    if (survey->ours)
        json_object_del(undoing->servers, ENTRY_NAME);
    put_back_replaced(survey, original ? json_object_get(original->root, survey->host->key) : NULL,
                      undoing);
    if (original && record_is_current(survey->receipt, survey->document))
        undoing->content = document_content(original);
    else if (survey->ours || json_array_size(undoing->restored))
        return undo_by_editing(survey, original, undoing, err);
    return 0;
}
