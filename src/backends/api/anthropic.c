/* Anthropic's Messages API. */
#include <string.h>

#include "backends/api/search.h"
#include "backends/api/usage.h"
#include "backends/api/wire.h"
#include "base/str.h"
#include "base/utf8.h"

#define VERSION "2026-10-21"

enum {
    LEAST_CACHED_BYTES = 4096, /* about the 1,024 tokens below which nothing is cached */
    MOST_CACHE_MARKS = 4
};

static const struct stop_name stops[] = {
    {"max_tokens", STOP_LENGTH},
    {"model_context_window_exceeded", STOP_WINDOW},
    {"refusal", STOP_REFUSAL},
    {"pause_turn", STOP_PAUSE},
    {"schema_enforcement_failed", STOP_INVALID},
    {NULL, STOP_END},
};

static json_t *add_block(json_t *blocks, const char *text)
{
    return js_push(blocks, json_pack("{ss so}", "type", "text", "text", js_text(text)));
}

static json_t *cached_content(const struct message *message)
{
    size_t length = strlen(message->text);
    size_t shared = utf8_floor(message->text, MIN(message->shared, length));
    if (str_blank(message->text + shared))
        shared = length; /* a blank block is refused */
    json_t *blocks = json_array();
    struct arena *scratch = arena_new();
    json_t *first = add_block(blocks, arena_strndup(scratch, message->text, shared));
    arena_free(scratch);
    js_set(first, "cache_control", json_pack("{ss}", "type", "ephemeral"));
    if (shared < length)
        add_block(blocks, message->text + shared);
    return blocks;
}

/* A mark covers all that comes before it, so the last messages are the ones to mark. */
static void mark_for_cache(struct request *request, json_t *list)
{
    int marks = 0;
    for (size_t i = json_array_size(list); i-- > 0 && marks < MOST_CACHE_MARKS;) {
        const struct message *message = &request->messages[i];
        if (message->shared < LEAST_CACHED_BYTES || !request_use(request, OPTION_CACHE))
            continue;
        js_set(json_array_get(list, i), "content", cached_content(message));
        marks++;
    }
}

static json_t *image_block(const struct image *image)
{
    return json_pack("{ss s{ss ss ss}}", "type", "image", "source", "type", "base64", "media_type",
                     image->media_type, "data", image->data);
}

static json_t *headers_for(struct arena *arena, const struct provider *provider)
{
    bool is_token = str_eq(provider->key_name, "ANTHROPIC_AUTH_TOKEN");
    json_t *headers = js_own(arena, json_pack("{ss}", "anthropic-version", VERSION));
    json_object_update(headers, provider_headers(arena, provider, is_token ? NULL : "x-api-key"));
    return headers;
}

static void write_request(struct request *request)
{
    const struct attempt *attempt = request->attempt;
    request->path = request_versioned(request, "/v1", "/messages");

    json_t *body = request->body;
    js_set_str(body, "model", attempt->who->model);
    js_set_int(body, "max_tokens", attempt->max_output);
    js_set_optional(body, "system", request->system_prompt);
    json_t *messages = js_set(body, "messages", json_array());
    request_add_messages(request, messages);
    mark_for_cache(request, messages);
    request_add_images(request, messages, "text", image_block);
    json_t *paused = js_read(attempt->arena, attempt->continuation);
    if (json_array_size(paused))
        js_push(messages, json_pack("{ss sO}", "role", "assistant", "content", paused));
    if (request->effort) {
        js_set(body, "thinking", json_pack("{ss}", "type", "adaptive"));
        js_set(body, "output_config", json_pack("{ss}", "effort", request->effort));
    }
    if (request->stream)
        js_set_bool(body, "stream", true);
}

/* A later event gives only the counts that have changed. */
static void read_usage(struct attempt *attempt, const json_t *usage, bool final)
{
    if (!json_is_object(usage))
        return;
    const struct usage *known = &attempt->usage;
    struct counts counts = {
        .cached = js_num(usage, "cache_read_input_tokens", (double)known->cached),
        .cache_write = js_num(usage, "cache_creation_input_tokens", (double)known->cache_write),
        .output = js_num(usage, "output_tokens", 0),
        .reasoning = js_num(usage, "output_tokens_details.thinking_tokens", 0),
    };
    counts.input =
        js_num(usage, "input_tokens", (double)known->fresh) + counts.cached + counts.cache_write;
    usage_record(attempt, counts, final);
    search_count(attempt, js_num(usage, "server_tool_use.web_search_requests", 0));
}

static void read_block(struct reply *reply, const json_t *block)
{
    reply_text(reply, js_str(block, "text"));
    reply_thought(reply, js_str(block, "thinking"));
    search_cite_all(reply->attempt, js_at(block, "citations"));
    if (reply->attempt->search)
        transcript_add_block(&reply->transcript, block);

    /* What the model says before a search would otherwise run into what it says after. */
    const struct buf *text = &reply->attempt->text;
    if (str_eq(js_str(block, "type"), "server_tool_use") && text->length &&
        text->data[text->length - 1] != '\n')
        reply_text(reply, "\n\n");
}

static void read_delta(struct reply *reply, const json_t *delta)
{
    reply_text(reply, js_str(delta, "text"));
    reply_thought(reply, js_str(delta, "thinking"));
    search_cite_object(reply->attempt, js_at(delta, "citation"));
    transcript_add_delta(&reply->transcript, delta);
}

/* Only a search gives a reason to pause, and only then has the turn been kept. */
static void read_pause(struct reply *reply)
{
    struct attempt *attempt = reply->attempt;
    if (attempt->search)
        attempt->continuation =
            transcript_finish(&reply->transcript, attempt->arena, attempt->continuation);
    else
        reply->stop = STOP_FAULT;
    transcript_release(&reply->transcript);
}

static void read_stop(struct reply *reply, const json_t *stop, const json_t *usage)
{
    reply_stop(reply, js_str(stop, "stop_reason"), stops);
    if (reply->stop == STOP_REFUSAL)
        reply_refusal(reply, js_str(stop, "stop_details.explanation"));
    if (reply->stop == STOP_PAUSE)
        read_pause(reply);
    read_usage(reply->attempt, usage, true);
}

static bool read_message(struct reply *reply, const json_t *message)
{
    const char *type = js_str(message, "type");
    if (str_eq(type, "content_block_delta")) {
        read_delta(reply, js_at(message, "delta"));
    } else if (str_eq(type, "content_block_start")) {
        read_block(reply, js_at(message, "content_block"));
    } else if (str_eq(type, "message_start")) {
        read_usage(reply->attempt, js_at(message, "message.usage"), false);
    } else if (str_eq(type, "message_delta")) {
        read_stop(reply, js_at(message, "delta"), js_at(message, "usage"));
    } else if (str_eq(type, "message_stop")) {
        reply->complete = true;
    } else if (str_eq(type, "message") || (!type && js_at(message, "stop_reason"))) {
        js_each (block, js_at(message, "content"))
            read_block(reply, block);
        read_stop(reply, message, js_at(message, "usage"));
        reply->complete = true;
    } else {
        return str_eq(type, "ping");
    }
    return true;
}

const struct wire anthropic_wire = {
    .name = "anthropic",
    .headers = headers_for,
    .write = write_request,
    .read = read_message,
    .model_paths = {"model", "message.model"},
};
