#include "backends/api/reply.h"

#include <stdio.h>
#include <string.h>

#include "backends/api/complaint.h"
#include "backends/api/ending.h"
#include "backends/api/failure.h"
#include "backends/api/wire.h"
#include "base/str.h"

#define HEAD_LIMIT (16 * KIB)

/* White space, and the bytes of a byte order mark. */
#define PADDING " \t\r\n\xEF\xBB\xBF"

/* Whether there is text, and it is within the limit. */
static bool admit(struct reply *reply, const char *text)
{
    reply->written += text ? strlen(text) : 0;
    return text && reply->written <= REPLY_LIMIT;
}

void reply_text(struct reply *reply, const char *text)
{
    if (!admit(reply, text))
        return;
    reply->text_bytes += strlen(text);
    reply->attempt->thought_bytes += think_filter(&reply->think, text, &reply->attempt->text);
}

void reply_thought(struct reply *reply, const char *text)
{
    if (admit(reply, text))
        reply->attempt->thought_bytes += strlen(text);
}

void reply_refusal(struct reply *reply, const char *text)
{
    if (admit(reply, text))
        buf_puts(&reply->refusal, text);
}

void reply_stop(struct reply *reply, const char *name, const struct stop_name *names)
{
    if (str_blank(name))
        return;
    while (names->name && strcmp(names->name, name))
        names++;
    reply->stop = names->stop;
    snprintf(reply->stop_name, sizeof reply->stop_name, "%s", name);
}

static void read_error(struct reply *reply, const json_t *error)
{
    reply->messages++;
    failure_end(reply, error);
}

static void note_model(struct reply *reply, const json_t *message)
{
    struct attempt *attempt = reply->attempt;
    const char *const *paths = reply->request->wire->model_paths;
    const char *name = js_str_or(message, paths[0], js_str(message, paths[1]));
    if (!str_blank(name))
        attempt->served_model = arena_strdup(attempt->arena, name);
}

static void read_message(struct reply *reply, const json_t *message)
{
    struct attempt *attempt = reply->attempt;
    if (attempt->done)
        return;
    if (!http_succeeded(reply->http)) {
        read_error(reply, message);
        return;
    }
    reply->messages++;
    if (!attempt->served_model)
        note_model(reply, message);
    reply->recognised |= reply->request->wire->read(reply, message);
    if (reply->written > REPLY_LIMIT || reply->transcript.bytes > REPLY_LIMIT)
        ending_too_large(reply);
    else if (complaint_find(message))
        failure_end(reply, message);
    else if (reply->complete)
        ending_complete(reply);
}

static void read_other(struct reply *reply, const struct sse_event *event)
{
    bool named = *event->name && !str_eq(event->name, "message");
    if (!http_succeeded(reply->http) || str_blank(event->data))
        return;
    if (str_starts(event->data, "[DONE]")) {
        if (reply->request->wire->ends_with_done && (reply->recognised || !reply->messages))
            ending_complete(reply);
    } else if (event->unfinished) {
        reply->cut = true;
    } else if (str_eq(event->name, "error")) {
        read_error(reply, js_own(reply->attempt->arena, js_text(event->data)));
    } else if (!named || *event->data == '{') {
        /* Passing over it could leave a hole in the answer. */
        ending_unreadable(reply, event->data);
    }
}

static void read_event(void *context, const struct sse_event *event)
{
    struct reply *reply = context;
    if (reply->attempt->done)
        return;
    struct error ignored;
    json_t *value = js_parse(event->data, event->length, &ignored);
    if (json_is_array(value)) { /* Gemini's stream, from a gateway that ignores alt=sse */
        js_each (message, value)
            read_message(reply, message);
    } else if (value && str_eq(event->name, "error") && !complaint_find(value)) {
        read_error(reply, value);
    } else if (value) {
        read_message(reply, value);
    } else {
        read_other(reply, event);
    }
    json_decref(value);
}

void reply_init(struct reply *reply, struct attempt *attempt, const struct request *request)
{
    *reply = (struct reply){
        .attempt = attempt,
        .request = request,
        .sse = {.on_event = read_event, .context = reply, .limit = REPLY_LIMIT},
        .think.state = attempt->continuation ? THINK_OVER : THINK_BEFORE,
    };
}

static const char *opening(const struct reply *reply)
{
    const char *head = buf_text(&reply->head);
    return head + strspn(head, PADDING);
}

void reply_feed(struct reply *reply, const struct http_reply *http, const char *bytes,
                size_t length)
{
    if (reply->attempt->done)
        return;
    reply->http = http;
    if (!reply->recognised) {
        buf_add(&reply->head, bytes, MIN(length, HEAD_LIMIT - reply->head.length));
        if (http_succeeded(http) && *opening(reply) == '<') {
            ending_web_page(reply);
            return;
        }
    }
    if (!sse_feed(&reply->sse, bytes, length) && !reply->attempt->done)
        ending_too_large(reply);
    if (reply->recognised)
        buf_release(&reply->head);
}

/* Whether it opens an event stream, as far as it goes. */
static bool begins_stream(const char *head)
{
    static const char *const openings[] = {":", "data:", "event:"};
    for (size_t i = 0; i < COUNT(openings); i++)
        if (str_starts(head, openings[i]) || str_starts(openings[i], head))
            return true;
    return false;
}

/* Whether the body, whole or not, is something other than this wire's reply. */
static bool is_foreign(const struct reply *reply)
{
    const char *head = opening(reply);
    if (reply->recognised || !*head)
        return false;
    if (reply->messages)
        return true;
    if (*head == '{' || *head == '[')
        return !reply->cut || js_at(reply->http->headers, "content-length");
    return !reply->cut && !begins_stream(head);
}

void reply_end(struct reply *reply, const struct http_reply *http)
{
    reply->http = http;
    sse_finish(&reply->sse);
    if (reply->attempt->done)
        return;
    if (http->status && !http_succeeded(http))
        failure_end(reply, NULL);
    else if (reply->stop && reply->request->wire->ends_with_done)
        ending_complete(reply); /* not every server sends [DONE] */
    else if (http->fault)
        ending_fault(reply);
    else if (is_foreign(reply))
        ending_foreign(reply);
    else
        ending_cut(reply);
}

void reply_release(struct reply *reply)
{
    sse_release(&reply->sse);
    think_finish(&reply->think, NULL);
    buf_release(&reply->head);
    buf_release(&reply->refusal);
    transcript_release(&reply->transcript);
}
