/* Gemini's generateContent. */
#include <string.h>

#include "backends/api/search.h"
#include "backends/api/usage.h"
#include "backends/api/wire.h"
#include "base/str.h"
#include "net/url.h"

static const struct stop_name stops[] = {
    {"STOP", STOP_END},
    {"MAX_TOKENS", STOP_LENGTH},
    {"CONTINUATION", STOP_PAUSE},
    {"SAFETY", STOP_FILTER},
    {"RECITATION", STOP_FILTER},
    {"BLOCKLIST", STOP_FILTER},
    {"PROHIBITED_CONTENT", STOP_FILTER},
    {"SPII", STOP_FILTER},
    {"FINISH_REASON_UNSPECIFIED", STOP_NONE},
    {NULL, STOP_FAULT},
};

static const struct stop_name blocks[] = {{NULL, STOP_FILTER}};

static const char *path_of(const struct request *request)
{
    struct arena *arena = request->attempt->arena;
    const char *model = request->attempt->who->model;
    if (str_starts(model, "models/")) /* as Gemini's own list writes ids */
        model += strlen("models/");
    const char *method = request->stream ? "streamGenerateContent?alt=sse" : "generateContent";
    return request_versioned(
        request, "/v1beta", arena_printf(arena, "/models/%s:%s", url_escape(arena, model), method));
}

static json_t *content_of(const char *role, const char *text)
{
    return json_pack("{ss* s[{so}]}", "role", role, "parts", "text", js_text(text));
}

static json_t *turn_of(const struct message *message)
{
    json_t *content = content_of(message->from_model ? "model" : "user", message->text);
    for (size_t i = 0; i < message->image_count; i++)
        json_array_insert_new(js_at(content, "parts"), i,
                              json_pack("{s{ss ss}}", "inlineData", "mimeType",
                                        message->images[i].media_type, "data",
                                        message->images[i].data));
    return content;
}

static json_t *headers_for(struct arena *arena, const struct provider *provider)
{
    return provider_headers(arena, provider, "x-goog-api-key");
}

static void write_request(struct request *request)
{
    const struct attempt *attempt = request->attempt;
    request->path = path_of(request);

    json_t *body = request->body;
    if (request->system_prompt)
        js_set(body, "systemInstruction", content_of(NULL, request->system_prompt));
    json_t *contents = js_set(body, "contents", json_array());
    for (size_t i = 0; i < attempt->message_count; i++)
        js_push(contents, turn_of(&request->messages[i]));
    json_t *config = js_set(body, "generationConfig", json_object());
    js_set_int(config, "maxOutputTokens", attempt->max_output);
    if (request->effort)
        js_set(config, "thinkingConfig",
               json_pack("{ss}", "thinkingLevel", str_upper(attempt->arena, request->effort)));
    js_set_optional(body, "continuationToken", attempt->continuation);
}

static void read_usage(struct reply *reply, const json_t *usage)
{
    if (!json_is_object(usage))
        return;
    double thoughts = js_num(usage, "thoughtsTokenCount", 0);
    struct counts counts = {
        .input = js_num(usage, "promptTokenCount", 0) + js_num(usage, "toolUsePromptTokenCount", 0),
        .cached = js_num(usage, "cachedContentTokenCount", 0),
        .output = js_num(usage, "candidatesTokenCount", 0) + thoughts,
        .reasoning = thoughts,
    };
    usage_record(reply->attempt, counts, reply->complete);
}

static void read_continuation(struct reply *reply, const char *token)
{
    if (str_blank(token))
        reply->stop = STOP_LENGTH;
    else
        reply->attempt->continuation = arena_strdup(reply->attempt->arena, token);
}

static void read_grounding(struct attempt *attempt, const json_t *grounding)
{
    js_each (chunk, js_at(grounding, "groundingChunks"))
        search_cite(attempt, js_str(chunk, "web.uri"), js_str(chunk, "web.title"));
    search_count(attempt, (double)json_array_size(js_at(grounding, "webSearchQueries")));
}

static bool read_message(struct reply *reply, const json_t *message)
{
    const json_t *candidate = js_at(message, "candidates.0");
    const json_t *usage = js_at(message, "usageMetadata");
    js_each (part, js_at(candidate, "content.parts")) {
        if (js_true(part, "thought"))
            reply_thought(reply, js_str(part, "text"));
        else
            reply_text(reply, js_str(part, "text"));
    }
    read_grounding(reply->attempt, js_at(candidate, "groundingMetadata"));
    reply_stop(reply, js_str(candidate, "finishReason"), stops);
    reply_stop(reply, js_str(message, "promptFeedback.blockReason"), blocks);
    if (reply->stop == STOP_PAUSE)
        read_continuation(reply, js_str(candidate, "continuationToken"));
    reply->complete = reply->stop != STOP_NONE;
    read_usage(reply, usage);
    return candidate || usage || reply->complete;
}

const struct wire gemini_wire = {
    .name = "gemini",
    .headers = headers_for,
    .write = write_request,
    .read = read_message,
    .model_paths = {"modelVersion", "modelVersion"},
};
