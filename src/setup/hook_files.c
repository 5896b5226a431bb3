#include "setup/hook_files.h"

#include "base/str.h"
#include "setup/checks.h"
#include "setup/hook_edit.h"

struct hook_file {
    const char *agent;
    struct host host; /* with a name of its own, to keep its receipts apart from the server's */
    const char *next_step;
};

static const struct hook_file hook_files[] = {
    {"claude",
     {"claude-hooks", "Claude Code",
      .places = {{BASE_HOME, ".claude", "settings.json", .variable = "CLAUDE_CONFIG_DIR"}}},
     NULL},
    {"codex",
     {"codex-hooks", "Codex",
      .places = {{BASE_HOME, ".codex", "hooks.json", .variable = "CODEX_HOME"}}},
     "Codex skips these hooks until you trust them: type `/hooks` in Codex, and again whenever "
     "they change."},
    {"grok",
     {"grok-hooks", "Grok",
      .places = {{BASE_HOME, ".grok", "hooks/consult.json", .variable = "GROK_HOME"}}},
     NULL},
    {0},
};

/* A hook file as it is now. */
struct visit {
    const struct hook_file *file;
    const char *path;
    const json_t *receipt; /* or NULL */
    const struct document *document;
};

static const struct host *agent_of(struct arena *arena, const struct hook_file *file)
{
    struct error unknown;
    return host_find(arena, file->agent, &unknown);
}

bool hook_files_have_an_agent(struct arena *arena)
{
    for (const struct hook_file *file = hook_files; file->agent; file++)
        if (host_is_here(arena, agent_of(arena, file)))
            return true;
    return false;
}

/* What to leave without our hooks: the original bytes if nobody else has edited the file since. */
static int plan_removal(const struct record *record, const struct visit *visit,
                        struct hook_edit *edit, struct content *content, struct error *err)
{
    const struct document *document = visit->document;
    const struct document *original = record_original(record, visit->receipt, &edit_jsonc);
    if (hook_edit_remove(document, original ? original->root : NULL, edit, err) < 0)
        return -1;
    bool is_ours_and_empty =
        original && !original->file.exists && str_eq(str_trim(record->arena, edit->text), "{}");
    if (original && record_is_current(visit->receipt, document))
        *content = document_content(original);
    else if (!edit->had_ours)
        *content = document_content(document);
    else
        *content = is_ours_and_empty ? (struct content){0} : document_encode(document, edit->text);
    return 0;
}

static struct server server_for(const struct server *server, const struct visit *visit)
{
    const char *old = js_str(visit->receipt, "program");
    const char *program = entry_choose_program(visit->document->arena, old, server->program);
    return (struct server){.program = program, .home = server->home};
}

static const struct visit *open_visit(const struct record *record, const struct hook_file *file,
                                      const char *path, struct error *err)
{
    struct visit *visit = arena_alloc(record->arena, sizeof *visit);
    *visit = (struct visit){file, path, record_find(record, &file->host, path),
                            document_open(record->arena, path, &edit_jsonc, err)};
    return visit->document ? visit : NULL;
}

static int add_to(struct tour *tour, const char *path, const void *file, json_t *row,
                  struct error *err)
{
    const struct visit *visit = open_visit(tour->record, file, path, err);
    if (!visit)
        return -1;
    const struct document *document = visit->document;
    struct server server = server_for(&tour->server, visit);
    struct record_change change = {&visit->file->host, visit->path, document,
                                   .program = server.program};
    struct hook_edit edit, removal;
    if (hook_edit_add(document, visit->file->agent, server, &edit, err) < 0)
        return -1;
    js_set_str(row, "action", !*edit.diff ? "unchanged" : edit.had_ours ? "updated" : "added");
    if (!*edit.diff)
        return 0;
    if (document_check_writable(document, err) < 0 ||
        plan_removal(tour->record, visit, &removal, &change.original, err) < 0)
        return -1;
    if (visit->file->next_step)
        tour_note(row, "%s", visit->file->next_step);
    if (tour->options->dry_run) {
        js_set_str(row, "diff", edit.diff);
        return 0;
    }
    change.text = edit.text;
    if (record_keep(tour->record, &change, err) < 0)
        return -1;
    return document_save(document, document_encode(document, edit.text), err);
}

static int remove_from(struct tour *tour, const char *path, const void *data, json_t *row,
                       struct error *err)
{
    const struct hook_file *file = data;
    const struct visit *visit = open_visit(tour->record, file, path, err);
    if (!visit) /* a broken file that we never touched is none of our business */
        return record_find(tour->record, &file->host, path) ? -1 : 0;
    struct hook_edit edit;
    struct content content;
    if (plan_removal(tour->record, visit, &edit, &content, err) < 0)
        return -1;
    if (edit.had_ours)
        js_set_str(row, "action", "removed");
    if (tour->options->dry_run) {
        js_set_str(row, "diff", edit.diff);
        return edit.had_ours ? document_check_writable(visit->document, err) : 0;
    }
    int status = edit.had_ours ? document_save(visit->document, content, err) : 0;
    if (status != 0 || !visit->receipt)
        return status;
    for (const char **name = js_names(tour->arena, js_at(visit->receipt, "folders")); *name; name++)
        user_file_discard_folder(*name);
    return record_forget(tour->record, visit->receipt, false, err);
}

void hook_files_add(struct tour *tour)
{
    for (const struct hook_file *file = hook_files; file->agent; file++) {
        const struct host *agent = agent_of(tour->arena, file);
        if (tour_includes(tour, agent, host_is_here(tour->arena, agent)))
            tour_edit(tour, "hooks", agent, host_file(tour->arena, &file->host), add_to, file);
    }
}

void hook_files_remove(struct tour *tour, bool for_all)
{
    for (const struct hook_file *file = hook_files; file->agent; file++)
        if (for_all || tour_includes(tour, agent_of(tour->arena, file), true))
            for (const char **path = record_files(tour->record, &file->host); *path; path++)
                tour_edit(tour, "hooks", agent_of(tour->arena, file), *path, remove_from, file);
}

static void check_file(const struct visit *visit, const struct server *server, bool wanted,
                       json_t *checks)
{
    const struct document *document = visit->document;
    const char *agent = visit->file->agent, *next_step = visit->file->next_step;
    struct error err;
    struct hook_edit edit = {0};
    int status = hook_edit_add(document, agent, server_for(server, visit), &edit, &err);
    if (!wanted && edit.had_ours)
        checks_add(checks, "hooks", agent, CHECK_NOTE,
                   arena_printf(document->arena,
                                "Messages are off, but %s has their hooks. `consult install` "
                                "removes them.",
                                document->name));
    else if (wanted && status < 0)
        checks_add(checks, "hooks", agent, CHECK_FAULT, err.message);
    else if (wanted && *edit.diff)
        checks_add(checks, "hooks", agent, CHECK_FAULT,
                   arena_printf(document->arena,
                                "The hooks for messages in %s are %s. Run `consult install %s`.",
                                document->name, edit.had_ours ? "out of date" : "missing", agent));
    else if (wanted)
        checks_add(checks, "hooks", agent, CHECK_OK,
                   arena_printf(document->arena, "In %s%s%s", document->name, next_step ? ". " : "",
                                next_step ? next_step : ""));
}

void hook_files_check(const struct catalog *catalog, bool wanted, json_t *checks)
{
    struct arena *arena = catalog->arena;
    struct server server = entry_server(arena, catalog->home);
    struct error err;
    const struct record *record = record_load(arena, catalog->home, &err);
    for (const struct hook_file *file = hook_files; record && server.program && file->agent;
         file++) {
        if (!host_is_here(arena, agent_of(arena, file)))
            continue;
        const struct visit *visit = open_visit(record, file, host_file(arena, &file->host), &err);
        if (visit)
            check_file(visit, &server, wanted, checks);
        else if (wanted)
            checks_add(checks, "hooks", file->agent, CHECK_FAULT, err.message);
    }
}
