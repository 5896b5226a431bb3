#include "backends/agents/turn.h"

#include <string.h>

#include "backends/agents/files.h"
#include "backends/agents/outcome.h"
#include "base/str.h"

enum {
    NAME_LIMIT = 200,
    ACTIVITY_LIMIT = 100,
    COMPLAINT_LIMIT = 4000,
};

void turn_args(struct turn *turn, const char *const *args)
{
    for (; *args; args++)
        js_push(turn->argv, json_string_nocheck(*args));
}

void turn_option(struct turn *turn, const char *flag, const char *value)
{
    if (value)
        turn_args(turn, LIST(flag, value));
}

void turn_option_file(struct turn *turn, const char *flag, const char *name, const char *text)
{
    struct error err;
    const char *path = files_keep(turn->seat->catalog, name, text, &err);
    if (!path)
        outcome_fail(turn, "%s", err.message);
    turn_option(turn, flag, path);
}

bool turn_is_plain(const char *text)
{
    if (!str_is_word_byte(*text) || strlen(text) > NAME_LIMIT)
        return false;
    for (; *text; text++)
        if ((unsigned char)*text < ' ')
            return false;
    return true;
}

void turn_session(struct turn *turn, const char *id)
{
    if (str_eq(id, turn->attempt->fork_of))
        outcome_unsafe(turn, "it joined the session instead of copying it. Update consult, and %s.",
                       turn->seat->agent->install);
    else if (id && turn_is_plain(id) && !str_eq(id, turn->attempt->session_id))
        turn->attempt->session_id = arena_strdup(turn->arena, id);
}

void turn_say(struct turn *turn, const char *text)
{
    if (!text)
        return;
    turn->worked = true;
    if (turn->attempt->text.length + strlen(text) > REPLY_LIMIT)
        outcome_too_large(turn);
    else
        buf_puts(&turn->attempt->text, text);
}

void turn_unsay(struct turn *turn)
{
    buf_truncate(&turn->attempt->text, 0);
}

void turn_activity(struct turn *turn, const char *verb, const char *object)
{
    object = outcome_excerpt(turn, object ? object : "", ACTIVITY_LIMIT);
    turn->attempt->activity = arena_printf(turn->arena, "%s%s%s", verb, *object ? " " : "", object);
    turn->attempt->activities++;
}

static const char *first_of(const json_t *input, const char *const *keys)
{
    for (; *keys; keys++)
        if (js_str(input, *keys))
            return js_str(input, *keys);
    return NULL;
}

void turn_use(struct turn *turn, const char *tool, const json_t *input)
{
    turn->worked = true;
    turn->finished = false;
    turn_unsay(turn);

    const char *cwd = turn->attempt->cwd, *pattern = js_str(input, "pattern");
    const char *path = first_of(input, LIST("file_path", "filePath", "target_file", "path",
                                            "dir_path", "target_directory"));
    if (cwd && str_starts(path, cwd) && path[strlen(cwd)] == '/')
        path += strlen(cwd) + 1;
    if (pattern)
        turn_activity(turn, "searching for", pattern);
    else if (path && str_mentions_any(tool, LIST("read", "view")))
        turn_activity(turn, "reading", path);
    else if (path && (str_mentions(tool, "list") || str_eq(tool, "ls")))
        turn_activity(turn, "listing", path);
    else
        turn_activity(turn, "asking for the tool", tool);
}

void turn_count(struct turn *turn, struct counts more)
{
    turn->counts.input += more.input;
    turn->counts.cached += more.cached;
    turn->counts.cache_write += more.cache_write;
    turn->counts.output += more.output;
    turn->counts.reasoning += more.reasoning;
    turn->worked = turn->worked || more.input > 0 || more.output > 0;
    usage_record(turn->attempt, turn->counts, false);
}

void turn_count_anthropic(struct turn *turn, const json_t *usage)
{
    struct counts counts = {
        .cached = js_num(usage, "cache_read_input_tokens", 0),
        .cache_write = js_num(usage, "cache_creation_input_tokens", 0),
        .output = js_num(usage, "output_tokens", 0),
        .reasoning = js_num(usage, "reasoning_tokens",
                            js_num(usage, "output_tokens_details.thinking_tokens", 0)),
    };
    counts.input = js_num(usage, "input_tokens", 0) + counts.cached + counts.cache_write;
    turn_count(turn, counts);
}

enum status turn_status_for(const char *reason)
{
    if (str_index(LIST("length", "max_tokens", "max_turn_requests", "cancelled"), reason) >= 0)
        return STATUS_TRUNCATED;
    return str_index(LIST("refusal", "content-filter"), reason) >= 0 ? STATUS_REFUSED : STATUS_OK;
}

void turn_finish(struct turn *turn, enum status status)
{
    turn->finished = true;
    turn->status = status;
    turn->complaint = NULL;
}

void turn_complain(struct turn *turn, const char *words, int64_t http_status)
{
    turn->finished = true;
    turn->complaint = outcome_excerpt(turn, words ? words : "", COMPLAINT_LIMIT);
    turn->http_status = (int)MIN(MAX(http_status, 0), INT16_MAX);
}
