/* OpenAI's Responses API. */
#include "backends/api/search.h"
#include "backends/api/usage.h"
#include "backends/api/wire.h"
#include "base/str.h"

enum {
    LEAST_OUTPUT = 16 /* a lower limit is refused */
};

/* By a response's status or, if it is incomplete, the reason. */
static const struct stop_name stops[] = {
    {"completed", STOP_END},
    {"max_output_tokens", STOP_LENGTH},
    {"content_filter", STOP_FILTER},
    {NULL, STOP_FAULT},
};

static json_t *image_block(const struct image *image)
{
    return json_pack("{ss ss so}", "type", "input_image", "detail", "auto", "image_url",
                     request_image_url(image));
}

static void write_request(struct request *request)
{
    json_t *body = request->body;
    request->path = "/responses";
    js_set_str(body, "model", request->attempt->who->model);
    js_set_optional(body, "instructions", request->system_prompt);
    json_t *input = js_set(body, "input", json_array());
    request_add_messages(request, input);
    request_add_images(request, input, "input_text", image_block);
    js_set_int(body, "max_output_tokens", MAX(request->attempt->max_output, LEAST_OUTPUT));
    if (request->effort)
        js_set(body, "reasoning", json_pack("{ss}", "effort", request->effort));
    if (request_use(request, OPTION_STORE))
        js_set_bool(body, "store", false);
    if (request->stream)
        js_set_bool(body, "stream", true);
}

static void read_output(struct reply *reply, const json_t *output)
{
    js_each (item, output) {
        if (!str_eq(js_str(item, "type"), "message"))
            continue;
        js_each (part, js_at(item, "content")) {
            reply_text(reply, js_str(part, "text"));
            reply_refusal(reply, js_str(part, "refusal"));
        }
    }
}

/* The provider's own count is what it bills: opening a page is a call of the tool, but is free. */
static void read_searches(struct attempt *attempt, const json_t *response)
{
    double calls = 0;
    js_each (item, js_at(response, "output")) {
        const char *type = js_str(item, "type");
        calls += str_eq(type, "web_search_call") || str_eq(type, "search_results");
        js_each (part, js_at(item, "content"))
            search_cite_all(attempt, js_at(part, "annotations"));
        if (str_eq(type, "search_results")) /* Perplexity's, which its text cites by number */
            search_cite_all(attempt, js_at(item, "results"));
    }
    search_count(attempt, js_num(response, "tool_usage.web_search.num_requests", calls));
}

static bool fills_limit(const struct attempt *attempt)
{
    return attempt->usage.visible == MAX(attempt->max_output, LEAST_OUTPUT);
}

static void read_response(struct reply *reply, const json_t *response, const char *status)
{
    /* At the end of a stream this repeats the deltas, if there were any. */
    if (!reply->text_bytes && !reply->refusal.length)
        read_output(reply, js_at(response, "output"));
    read_searches(reply->attempt, response);
    reply_stop(reply, js_str_or(response, "incomplete_details.reason", status), stops);
    usage_record_openai(reply->attempt, js_at(response, "usage"), true);
    /* Ollama calls a reply complete even when the limit has cut it off. */
    if (reply->stop == STOP_END && fills_limit(reply->attempt))
        reply->stop = STOP_LENGTH;
    reply->complete = true;
}

static void read_event(struct reply *reply, const char *event, const json_t *message)
{
    static const char *const terminal[] = {"completed", "incomplete", "failed", NULL};
    const json_t *response = js_at(message, "response");
    const char *delta = js_str(message, "delta");
    if (str_eq(event, "output_text.delta"))
        reply_text(reply, delta);
    else if (str_eq(event, "refusal.delta"))
        reply_refusal(reply, delta);
    else if (str_eq(event, "output_text.annotation.added"))
        search_cite_object(reply->attempt, js_at(message, "annotation"));
    else if (str_starts(event, "reasoning"))
        reply_thought(reply, delta);
    else if (str_index(terminal, event) >= 0)
        read_response(reply, response, event);
}

static bool read_message(struct reply *reply, const json_t *message)
{
    static const char prefix[] = "response.";
    const char *type = js_str(message, "type");
    if (str_starts(type, prefix))
        read_event(reply, type + sizeof prefix - 1, message);
    else if (json_is_array(js_at(message, "output")))
        read_response(reply, message, js_str(message, "status"));
    else
        return str_eq(type, "keepalive");
    return true;
}

const struct wire responses_wire = {
    .name = "responses",
    .write = write_request,
    .read = read_message,
    .model_paths = {"model", "response.model"},
};
