/* consult docs: the library of documents and memories. */
#include <string.h>

#include "base/format.h"
#include "base/str.h"
#include "cli/command.h"
#include "cli/render.h"
#include "cli/table.h"
#include "ops/table.h"
#include "os/env.h"
#include "os/path.h"

/* From the working directory, if it is under that. */
static const char *short_path(struct arena *arena, const char *path)
{
    const char *cwd = env_cwd(arena);
    const char *prefix = cwd ? arena_printf(arena, "%s/", cwd) : NULL;
    return prefix && str_starts(path, prefix) ? path + strlen(prefix) : path_display(arena, path);
}

/* ", page 3", ", line 12" or nothing. */
static const char *place_of(struct arena *arena, const json_t *entry)
{
    const char *unit = js_int(entry, "page", 0) ? "page" : "line";
    long long number = js_int(entry, unit, 0);
    return number ? arena_printf(arena, ", %s %lld", unit, number) : "";
}

static void render_redactions(struct cli *cli, const char *name, const json_t *entry)
{
    js_each (find, js_at(entry, "redacted"))
        console_say(&cli->err, YELLOW "Redacted from %s%s: %s." PLAIN, name,
                    place_of(cli->arena, find), js_str_or(find, "kind", ""));
}

static void render_embedding(struct cli *cli, const json_t *result)
{
    if (js_str(result, "embeddingError"))
        console_say(&cli->err, YELLOW "Search by meaning is not up to date. %s" PLAIN,
                    js_str(result, "embeddingError"));
    if (js_at(result, "unembeddedChunks"))
        console_say(&cli->err, "Keyword search is ready. To embed the other %s: consult docs embed",
                    format_count(cli->arena, js_int(result, "unembeddedChunks", 0), "passage"));
}

static void add_count(struct buf *out, struct arena *arena, int64_t count, const char *outcome)
{
    if (count)
        buf_printf(out, ", %s %s", format_number(arena, count), outcome);
}

static const char *summary_of_upload(struct arena *arena, const json_t *result)
{
    int64_t replaced = 0;
    js_each (entry, js_at(result, "uploaded"))
        replaced += js_true(entry, "replaced");
    struct buf out = {0};
    buf_printf(&out, "%s added",
               format_count(arena, js_int(result, "counts.uploaded", 0) - replaced, "document"));
    add_count(&out, arena, replaced, "updated");
    add_count(&out, arena, js_int(result, "counts.removed", 0), "removed");
    add_count(&out, arena, js_int(result, "counts.skipped", 0), "skipped");
    add_count(&out, arena, js_int(result, "counts.errors", 0), "failed");
    return buf_finish(&out, arena);
}

static const char *source_of(struct cli *cli, const json_t *entry)
{
    return short_path(cli->arena, js_str_or(entry, "sourcePath", ""));
}

static void render_upload(struct cli *cli, const json_t *result)
{
    js_each (entry, js_at(result, "uploaded")) {
        render_redactions(cli, source_of(cli, entry), entry);
        if (js_str(entry, "notice"))
            console_say(&cli->err, YELLOW "%s: %s" PLAIN, source_of(cli, entry),
                        js_str(entry, "notice"));
    }
    js_each (entry, js_at(result, "removed"))
        console_say(&cli->err, "Removed %s, which is %s.", source_of(cli, entry),
                    js_str_or(entry, "reason", ""));
    if (js_int(result, "counts.skipped", 0) == 1)
        console_say(&cli->err, "Skipped %s. %s", source_of(cli, js_at(result, "skipped.0")),
                    js_str_or(result, "skipped.0.reason", ""));
    js_each (entry, js_at(result, "errors")) {
        const char *message = js_str_or(entry, "error", ""), *path = source_of(cli, entry);
        bool names_it = str_mentions(message, path_name(path));
        console_say(&cli->err, RED "%s%s%s" PLAIN, names_it ? "" : path, names_it ? "" : ": ",
                    message);
    }
    console_say(&cli->out, "%s.", summary_of_upload(cli->arena, result));
    if (js_true(result, "stopped"))
        console_say(&cli->err, "Stopped. Run the same command to add the rest.");
    render_embedding(cli, result);
}

static int run_add(struct cli *cli, const json_t *args)
{
    const struct op *op = &op_rag_upload_files;
    const json_t *result = cli_watch(cli, op, js_own(cli->arena, json_deep_copy(args)));
    int code = cli_present(cli, op, result, render_upload);
    bool fell_short = js_at(result, "errors.0") || js_true(result, "stopped");
    return fell_short ? EXIT_FAILED : code;
}

const struct command command_docs_add = {
    .name = "docs add",
    .words = {{"PATH...", "paths", WORD_LIST}},
    .op = "rag_upload_files",
    .run = run_add,
    .examples = {"docs add .", "docs add spec.pdf notes/ --folder design",
                 "docs add ~/style-guide.md --shared"},
};

/* A heading line, and under it the text with its own line breaks and indentation. */
static void render_passage(struct cli *cli, const char *name, const json_t *entry,
                           const char *remark, const char *text)
{
    const char *heading = js_str(entry, "heading");
    console_say(&cli->out, BOLD "%s" PLAIN "%s%s%s" DIM " (%s)" PLAIN, name,
                place_of(cli->arena, entry), heading ? ": " : "", heading ? heading : "", remark);
    console_print(&cli->out, text);
    console_print(&cli->out, str_ends(text, "\n") ? "" : "\n");
}

static void render_hits(struct cli *cli, const json_t *result)
{
    js_each (hit, js_at(result, "hits")) {
        const char *remark =
            arena_printf(cli->arena, "id %s, score %.2f%s", js_str_or(hit, "documentId", ""),
                         js_num(hit, "score", 0),
                         js_true(hit, "stale") ? ", its file is gone or unreadable" : "");
        console_print(&cli->out, hit_index ? "\n" : "");
        render_passage(cli, js_str_or(hit, "title", ""), hit, remark,
                       js_str_or(hit, "snippet", ""));
    }
    if (!js_at(result, "hits.0"))
        console_say(&cli->err, "Nothing matches. Try other words or a lower --min-score; "
                               "`consult docs list` shows what is stored.");
    console_say(&cli->err, DIM "Search mode: %s" PLAIN, js_str_or(result, "mode", ""));
}

const struct command command_docs_search = {
    .name = "docs search",
    .words = {{"QUERY", "query", WORD_REST | WORD_STDIN}},
    .op = "rag_search",
    .render = render_hits,
    .examples = {"docs search how are refunds retried", "docs search parse_config --top-k 10"},
};

static void print_table(struct cli *cli, struct table *table, const json_t *rows,
                        const char *if_empty)
{
    const char *text = table_finish(table, cli->arena, console_width(&cli->out));
    if (json_array_size(rows))
        console_print(&cli->out, text);
    else
        console_say(&cli->err, "%s", if_empty);
}

static const char *marked_if_shared(struct cli *cli, const char *name, const json_t *entry)
{
    return js_true(entry, "shared") ? arena_printf(cli->arena, "%s (shared)", name) : name;
}

static void render_documents(struct cli *cli, const json_t *result)
{
    struct table table = {.align = "rllr", .has_header = true};
    table_row(&table, "Id", "Document", "Folder", "Passages");
    js_each (each, js_at(result, "documents")) {
        const char *name =
            js_at(each, "sourcePath")
                ? source_of(cli, each)
                : arena_printf(cli->arena, "%s: %s", js_at(each, "category") ? "Memory" : "Upload",
                               js_str_or(each, "title", ""));
        table_row(&table, js_str(each, "id"), marked_if_shared(cli, name, each),
                  js_str(each, "folder"), format_number(cli->arena, js_int(each, "chunkCount", 0)));
    }
    print_table(cli, &table, js_at(result, "documents"),
                "There are no documents here. To add some: consult docs add PATH");
}

const struct command command_docs_list = {
    .name = "docs list",
    .op = "rag_list_docs",
    .render = render_documents,
    .examples = {"docs list", "docs list --folder design"},
};

static void render_chunks(struct cli *cli, const json_t *result)
{
    js_each (chunk, js_at(result, "chunks")) {
        const char *remark =
            arena_printf(cli->arena, "passage %lld", (long long)js_int(chunk, "chunkIndex", 0));
        console_print(&cli->out, chunk_index ? "\n" : "");
        render_passage(cli, js_str_or(result, "title", ""), chunk, remark,
                       js_str_or(chunk, "content", ""));
    }
}

const struct command command_docs_show = {
    .name = "docs show",
    .words = {{"ID", "documentId", 0}},
    .op = "rag_get_doc_chunks",
    .render = render_chunks,
    .examples = {"docs show 12"},
};

static void render_deleted(struct cli *cli, const json_t *result)
{
    (void)result;
    console_say(&cli->out, "Removed from the library.");
}

const struct command command_docs_rm = {
    .name = "docs rm",
    .words = {{"ID", "documentId", 0}},
    .op = "rag_delete_document",
    .render = render_deleted,
    .examples = {"docs rm 12"},
};

static void render_moved(struct cli *cli, const json_t *result)
{
    (void)result;
    console_say(&cli->out, "Moved.");
}

const struct command command_docs_move = {
    .name = "docs move",
    .words = {{"ID", "documentId", 0}, {"FOLDER", "folder", 0}},
    .op = "rag_update_doc_folder",
    .render = render_moved,
    .examples = {"docs move 12 design"},
};

static void render_folders(struct cli *cli, const json_t *result)
{
    struct table table = {.align = "lr", .has_header = true};
    table_row(&table, "Folder", "Documents");
    js_each (each, js_at(result, "folders"))
        table_row(&table, js_str(each, "name"),
                  format_number(cli->arena, js_int(each, "count", 0)));
    print_table(cli, &table, js_at(result, "folders"),
                "There are no folders. To make one: consult docs move ID FOLDER");
}

const struct command command_docs_folders = {
    .name = "docs folders",
    .op = "rag_list_folders",
    .render = render_folders,
    .examples = {"docs folders"},
};

static void render_remembered(struct cli *cli, const json_t *result)
{
    render_redactions(cli, "the memory", result);
    console_say(&cli->out, "Remembered, with id %s.", js_str_or(result, "documentId", ""));
    render_embedding(cli, result);
}

const struct command command_docs_remember = {
    .name = "docs remember",
    .words = {{"TITLE", "title", 0}, {"TEXT", "content", WORD_REST | WORD_STDIN}},
    .op = "rag_add_memory",
    .render = render_remembered,
    .examples = {"docs remember Money \"Amounts are whole pence\" --category db"},
};

static void render_memories(struct cli *cli, const json_t *result)
{
    js_each (each, js_at(result, "memories")) {
        const char *remark = arena_printf(cli->arena, "id %s, %s%s", js_str_or(each, "id", ""),
                                          js_str_or(each, "category", ""),
                                          js_true(each, "shared") ? ", shared" : "");
        console_print(&cli->out, each_index ? "\n" : "");
        render_passage(cli, js_str_or(each, "title", ""), each, remark,
                       js_str_or(each, "content", ""));
    }
    if (!js_at(result, "memories.0"))
        console_say(&cli->err, "There are no memories. `consult docs remember` adds one.");
}

const struct command command_docs_memories = {
    .name = "docs memories",
    .op = "rag_list_memories",
    .render = render_memories,
    .examples = {"docs memories"},
};

static int run_docs(struct cli *cli, const json_t *args)
{
    (void)args;
    struct table table = {.align = "ll"};
    for (const struct command *const *row = commands, *command; (command = *row); row++)
        if (str_starts(command->name, "docs "))
            table_row(&table, command_synopsis(cli->arena, command), command_summary(command));
    render_table(cli, &table);
    return EXIT_DONE;
}

const struct command command_docs = {
    .name = "docs",
    .summary = "List the commands for documents and memories",
    .params = (const struct param *const[]){NULL},
    .run = run_docs,
    .examples = {"docs"},
};
