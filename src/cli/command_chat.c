/* consult chat, and consult conversations. */
#include "base/format.h"
#include "base/str.h"
#include "cli/command.h"
#include "cli/render.h"
#include "cli/table.h"

void render_chat(struct cli *cli, const json_t *result)
{
    if (js_str(result, "notice"))
        console_say(&cli->err, YELLOW "%s" PLAIN, js_str(result, "notice"));
    render_markdown(cli, js_str_or(result, "response", ""));
    render_passages(cli, js_at(result, "sources"));
    render_footer(cli, result);
    int64_t left = js_int(result, "remainingMessages", 0);
    if (left)
        console_print(&cli->err,
                      arena_printf(cli->arena,
                                   DIM "%s left: consult chat continue %s \"MESSAGE\"" PLAIN "\n",
                                   format_count(cli->arena, left, "message"),
                                   js_str_or(result, "conversationId", "")));
}

const struct command command_chat = {
    .name = "chat",
    .words = {{"QUESTION", "question", WORD_REST | WORD_STDIN}},
    .op = "consult_agent",
    .render = render_run,
    .examples = {"chat \"How do we rotate the signing keys?\"",
                 "chat \"Why 401?\" --mode debug --doc-titles auth"},
};

const struct command command_chat_continue = {
    .name = "chat continue",
    .words = {{"ID", "conversationId", 0}, {"MESSAGE", "message", WORD_REST | WORD_STDIN}},
    .op = "continue_conversation",
    .render = render_run,
    .examples = {"chat continue ID \"And in staging?\""},
};

const struct command command_chat_end = {
    .name = "chat end",
    .words = {{"ID", "conversationId", 0}},
    .op = "end_conversation",
    .render = render_message,
    .examples = {"chat end ID"},
};

static void render_conversations(struct cli *cli, const json_t *result)
{
    if (!js_at(result, "conversations.0")) {
        console_say(&cli->out, "This project has no conversations. Begin one with `consult chat`.");
        return;
    }
    struct table table = {.align = "lrll", .has_header = true};
    table_row(&table, "Conversation", "Messages", "State", "Question");
    js_each (entry, js_at(result, "conversations"))
        table_row(&table, js_str(entry, "conversationId"),
                  format_number(cli->arena, js_int(entry, "messages", 0)),
                  js_true(entry, "ended")                 ? "ended"
                  : js_int(entry, "remainingMessages", 0) ? "open"
                                                          : "full",
                  js_str(entry, "title"));
    render_table(cli, &table);
}

const struct command command_conversations = {
    .name = "conversations",
    .op = "list_conversations",
    .render = render_conversations,
    .examples = {"conversations"},
};
