/* Chat Completions: OpenAI's older format, which most other providers and servers speak. */
#include "backends/api/complaint.h"
#include "backends/api/search.h"
#include "backends/api/usage.h"
#include "backends/api/wire.h"
#include "base/str.h"

static const struct stop_name stops[] = {
    {"length", STOP_LENGTH},
    {"max_tokens", STOP_LENGTH},
    {"model_length", STOP_WINDOW},
    {"model_context_window_exceeded", STOP_WINDOW},
    {"content_filter", STOP_FILTER},
    {"sensitive", STOP_FILTER},
    {"refusal", STOP_REFUSAL},
    {"error", STOP_FAULT},
    {"network_error", STOP_FAULT},
    {"abort", STOP_FAULT},
    {"aborted", STOP_FAULT},
    {"insufficient_system_resource", STOP_FAULT},
    {NULL, STOP_END},
};

static const char *limit_field(struct request *request)
{
    const char *usual = js_str_or(request->attempt->provider->row, "limit_field", "max_tokens");
    if (request_use(request, OPTION_LIMIT_NAME))
        return usual;
    return str_eq(usual, "max_tokens") ? "max_completion_tokens" : "max_tokens";
}

static void write_effort(const struct request *request)
{
    const char *field =
        js_str_or(request->attempt->provider->row, "effort_field", "reasoning_effort");
    if (str_eq(field, "reasoning"))
        js_set(request->body, field, json_pack("{ss}", "effort", request->effort));
    else
        js_set_str(request->body, field, request->effort);
}

static json_t *image_block(const struct image *image)
{
    return json_pack("{ss s{so}}", "type", "image_url", "image_url", "url",
                     request_image_url(image));
}

static void write_request(struct request *request)
{
    json_t *body = request->body;
    request->path = "/chat/completions";
    js_set_str(body, "model", request->attempt->who->model);
    json_t *messages = js_set(body, "messages", json_array());
    if (request->system_prompt)
        js_push(messages,
                json_pack("{ss so}", "role", "system", "content", js_text(request->system_prompt)));
    request_add_messages(request, messages);
    request_add_images(request, messages, "text", image_block);
    js_set_int(body, limit_field(request), request->attempt->max_output);
    if (request->effort)
        write_effort(request);
    if (request->stream)
        js_set_bool(body, "stream", true);
    if (request->stream && request_use(request, OPTION_STREAM_OPTIONS))
        js_set(body, "stream_options", json_pack("{sb}", "include_usage", true));
}

static void read_part(struct reply *reply, const json_t *part)
{
    const char *type = js_str_or(part, "type", "text");
    if (str_ends(type, "text") && !str_starts(type, "reasoning"))
        reply_text(reply, js_str_or(part, "text", json_string_value(part)));
    else
        reply_thought(reply, js_str(part, "text"));
    reply_refusal(reply, js_str(part, "refusal"));
    reply_thought(reply, js_str(part, "thinking"));
    js_each (thought, js_at(part, "thinking")) /* Mistral nests them */
        reply_thought(reply, js_str(thought, "text"));
}

/* A whole message, or a delta to one. */
static void read_content(struct reply *reply, const json_t *message)
{
    const json_t *content = js_at(message, "content");
    reply_thought(reply, js_str_or(message, "reasoning_content", js_str(message, "reasoning")));
    reply_refusal(reply, js_str(message, "refusal"));
    reply_text(reply, json_string_value(content));
    js_each (part, content)
        read_part(reply, part);
    search_cite_all(reply->attempt, js_at(message, "annotations"));
}

static bool read_message(struct reply *reply, const json_t *message)
{
    const json_t *choice = js_at(message, "choices.0");
    const json_t *delta = js_at(choice, "delta"), *whole = js_at(choice, "message");
    if (json_is_object(delta)) {
        read_content(reply, delta);
    } else if (json_is_object(whole) && !reply->text_bytes) {
        read_content(reply, whole);
        reply->complete = true;
    }
    reply_stop(reply, js_str(choice, "finish_reason"), stops);
    search_cite_all(reply->attempt, js_at(message, "citations")); /* Sonar's */

    /* Some servers keep a running count in every chunk. */
    const json_t *usage = js_at(message, "usage");
    if (json_is_object(usage))
        usage_record_openai(reply->attempt, usage,
                            reply->stop || reply->complete || !choice || complaint_find(message));
    return json_is_array(js_at(message, "choices"));
}

const struct wire chat_wire = {
    .name = "chat",
    .write = write_request,
    .read = read_message,
    .model_paths = {"model", "model"},
    .ends_with_done = true,
};
