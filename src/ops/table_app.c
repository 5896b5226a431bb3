/* What only the web app's pages call. */
#include "context/attachment.h"
#include "context/uploads.h"
#include "knowledge/extract.h"
#include "knowledge/memories.h"
#include "methods/chat.h"
#include "methods/markup.h"
#include "ops/rag.h"
#include "ops/table.h"
#include "os/env.h"
#include "os/path.h"

static json_t *list_of(const char *const *names)
{
    json_t *list = json_array();
    for (; *names; names++)
        js_push(list, js_text(*names));
    return list;
}

static int describe(struct op_call *call, json_t *result, struct error *err)
{
    const struct library *library = op_library(call, err);
    struct caps caps;
    if (!library || catalog_caps(library->catalog, NULL, &caps, err) < 0)
        return -1;
    const char *cwd = env_cwd(library->arena);
    js_set_str(result, "project", path_display(library->arena, library->project));
    js_set_str(result, "cwd", path_display(library->arena, cwd ? cwd : "/"));
    js_set_num(result, "max_run_usd", money_to_usd(caps.run));
    js_set_int(result, "max_attachment_bytes", ATTACHMENT_LIMIT);
    js_set_int(result, "max_document_bytes", DOCUMENT_LIMIT);
    js_set(result, "stances", list_of(catalog_names(library->catalog, "stances")));
    js_set(result, "chat_modes", list_of(chat_modes));
    js_set(result, "memory_categories", list_of(memory_categories));
    return 0;
}

const struct op op_describe_project = {
    .name = "describe_project",
    .group = "setup",
    .summary = "Show the project that consult is in, and the choices and limits that apply",
    .params = NO_PARAMS,
    .flags = OP_PAGE | OP_READ_ONLY,
    .handler = describe,
};

static int list_methods(struct op_call *call, json_t *result, struct error *err)
{
    (void)call;
    (void)err;
    json_t *methods = js_set(result, "methods", json_array());
    for (const struct op *const *op = ops; *op; op++) {
        if (!(*op)->method)
            continue;
        json_t *entry = js_push(methods, json_object());
        js_set_str(entry, "name", (*op)->name);
        js_set_str(entry, "title", (*op)->title ? (*op)->title : (*op)->name);
        js_set_str(entry, "summary", (*op)->summary);
        js_set_bool(entry, "is_tool", (*op)->flags & OP_TOOL);
        js_set(entry, "inputSchema", params_schema_exact((*op)->params));
    }
    return 0;
}

const struct op op_list_methods = {
    .name = "list_methods",
    .group = "setup",
    .summary = "List the operations that call models, with their arguments",
    .params = NO_PARAMS,
    .flags = OP_PAGE | OP_READ_ONLY,
    .handler = list_methods,
};

static const struct param upload = {
    .name = "path",
    .required = true,
    .help = "Where the web app put an uploaded file",
};

static int discard(struct op_call *call, json_t *result, struct error *err)
{
    const char *path = js_str(call->args, "path");
    bool is_there = upload_check(call->site.arena, engine_home(call->site.engine), path, err) == 0;
    if (is_there)
        upload_discard(call->site.arena, path);
    js_set_bool(result, "discarded", is_there);
    return 0;
}

const struct op op_discard_upload = {
    .name = "discard_upload",
    .group = "setup",
    .summary = "Remove an uploaded file that is no longer wanted",
    .params = PARAMS(&upload),
    .flags = OP_PAGE,
    .handler = discard,
};

const struct op op_store_upload = {
    .name = "store_upload",
    .group = "setup",
    .summary = "Store an uploaded file's text as a document, and remove the file",
    .params = PARAMS(&upload, &param_if_exists, &param_into_folder),
    .flags = OP_PAGE,
    .handler = rag_store_upload,
};

/* Below a page's own headings, as in a run's report. */
#define TOP_HEADING 4

static const struct param markdown = {
    .name = "markdown",
    .required = true,
    .help = "What a model wrote",
};

static int convert(struct op_call *call, json_t *result, struct error *err)
{
    (void)err;
    const char *text = js_str(call->args, "markdown");
    js_set_str(result, "html", markup_to_html(call->site.arena, text, TOP_HEADING));
    return 0;
}

const struct op op_render_markdown = {
    .name = "render_markdown",
    .group = "setup",
    .summary = "Turn Markdown into HTML that runs nothing and loads nothing",
    .params = PARAMS(&markdown),
    .flags = OP_PAGE | OP_READ_ONLY,
    .handler = convert,
};
