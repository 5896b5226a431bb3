/* The `chat` group. */
#include "base/str.h"
#include "methods/chat.h"
#include "ops/call.h"
#include "ops/table.h"
#include "os/clock.h"
#include "store/conversations.h"

static const struct param mode = {
    .name = "mode",
    .choices = chat_modes,
    .help = "What kind of help is wanted (default general)",
};

static const struct param context = {
    .name = "context",
    .help = "Code, errors or other text that the question is about",
};

static const struct param model = {
    .name = "model",
    .help = "Any panellist (default: the setting chat_model, else the strongest)",
};

static const struct param conversation_id = {
    .name = "conversationId",
    .required = true,
    .help = "The conversation",
};

static const struct param message = {
    .name = "message", .required = true, .help = "What to say next"};

const struct op op_consult_agent = {
    .name = "consult_agent",
    .title = "Chat",
    .group = "chat",
    .summary = "Begin a conversation with one model, drawing on the project's documents",
    .description =
        "Begins a conversation with one model, adding relevant stored documents and memories. "
        "For a panel use consult.",
    .params = PARAMS(&param_question, &mode, &context, &param_doc_ids, &param_doc_titles, &model,
                     RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &method_chat_begin,
};

const struct op op_continue_conversation = {
    .name = "continue_conversation",
    .title = "Chat reply",
    .group = "chat",
    .summary = "Send the next message of a conversation",
    .description = "A follow-up to consult_agent, while remainingMessages lasts.",
    .params = PARAMS(&conversation_id, &message, &param_doc_ids, &param_doc_titles, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &method_chat_continue,
};

static int end(struct op_call *call, json_t *result, struct error *err)
{
    const struct library *library = op_library(call, err);
    const char *id = js_str(call->args, "conversationId");
    const json_t *found =
        library ? conversations_find(library->store, library->arena, library->project, id, err)
                : NULL;
    if (!found || conversations_end(library->store, id, err) < 0)
        return -1;
    js_set_bool(result, "success", true);
    js_set_str(result, "conversationId", id);
    js_set_int(result, "totalMessages", js_int(found, "messages", 0));
    js_set_str(result, "message", "The conversation has ended. Its runs are kept.");
    return 0;
}

const struct op op_end_conversation = {
    .name = "end_conversation",
    .group = "chat",
    .summary = "End a conversation",
    .description = "Closes a conversation that is finished. Free.",
    .params = PARAMS(&conversation_id),
    .flags = OP_TOOL | OP_READ_ONLY,
    .handler = end,
};

static int list(struct op_call *call, json_t *result, struct error *err)
{
    const struct library *library = op_library(call, err);
    if (!library)
        return -1;
    const char *project = js_true(call->args, "all") ? NULL : library->project;
    const json_t *rows = conversations_select(library->store, library->arena, project, NULL, err);
    if (!rows)
        return -1;
    json_t *conversations = js_set(result, "conversations", json_array());
    js_each (row, rows) {
        int64_t messages = js_int(row, "messages", 0),
                left = chat_message_limit(library->catalog) - messages;
        json_t *entry = js_push(conversations, json_object());
        js_set_str(entry, "conversationId", js_str(row, "id"));
        js_copy(entry, row, "title");
        js_copy(entry, row, "project");
        js_set_bool(entry, "here", str_eq(js_str(row, "project"), library->project));
        js_set_int(entry, "messages", messages);
        js_set_int(entry, "remainingMessages", js_int(row, "ended", 0) ? 0 : MAX(left, 0));
        js_set_bool(entry, "ended", js_int(row, "ended", 0));
        js_set_str(entry, "updatedAt", clock_iso(library->arena, js_int(row, "updated_ms", 0)));
        js_set_str(entry, "run_id", js_str(row, "answered_run_id"));
    }
    return 0;
}

static const struct param all = {
    .name = "all",
    .type = PARAM_BOOLEAN,
    .help = "Those of other projects too",
};

const struct op op_list_conversations = {
    .name = "list_conversations",
    .group = "chat",
    .summary = "List this project's conversations",
    .params = PARAMS(&all),
    .flags = OP_READ_ONLY | OP_PAGE,
    .handler = list,
};
