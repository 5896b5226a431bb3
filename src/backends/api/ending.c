#include "backends/api/ending.h"

#include <inttypes.h>
#include <string.h>

#include "backends/api/wire.h"
#include "base/str.h"
#include "base/utf8.h"
#include "net/url.h"

enum {
    EXCERPT_LIMIT = 300,
    SHORTEST_KEY = 4 /* anything less is a stand-in, and would match ordinary words */
};

static const char *without_key(const struct attempt *attempt, const char *text)
{
    const char *key = attempt->provider->key;
    if (!key || strlen(key) < SHORTEST_KEY)
        return text;
    return str_replace(attempt->arena, text, key, "[key]");
}

const char *ending_excerpt(const struct attempt *attempt, const char *words)
{
    words = without_key(attempt, utf8_repaired(attempt->arena, words));
    return str_excerpt(attempt->arena, words, EXCERPT_LIMIT);
}

static void end(struct attempt *attempt, enum status status, enum advice advice)
{
    attempt->done = true;
    attempt->status = status;
    attempt->advice = advice;
}

void ending_fail(struct attempt *attempt, enum status status, enum advice advice,
                 const char *format, ...)
{
    va_list args;
    va_start(args, format);
    attempt->error = without_key(attempt, arena_vprintf(attempt->arena, format, args));
    va_end(args);
    end(attempt, status, advice);
}

static void end_without_text(struct attempt *attempt, enum stop stop)
{
    if (stop == STOP_LENGTH)
        ending_fail(attempt, STATUS_EMPTY, ADVICE_MORE_ROOM,
                    "The model used its whole limit of %" PRId64 " tokens before it began to "
                    "answer. Raise max_output_tokens, or lower the effort.",
                    attempt->max_output);
    else if (stop == STOP_WINDOW)
        ending_fail(attempt, STATUS_EMPTY, ADVICE_LESS_INPUT,
                    "The model's context window filled before it began to answer. Send less text.");
    else
        ending_fail(attempt, STATUS_EMPTY, ADVICE_NONE,
                    "The model finished without writing an answer. Ask again, or reword the "
                    "question.");
}

static void end_with_answer(struct attempt *attempt, enum stop stop)
{
    /* An earlier part of a continued answer may hold all of its text. */
    if (str_blank(buf_text(&attempt->text)) && !attempt->continuation)
        end_without_text(attempt, stop);
    else
        end(attempt, stop == STOP_LENGTH || stop == STOP_WINDOW ? STATUS_TRUNCATED : STATUS_OK,
            ADVICE_NONE);
}

void ending_complete(struct reply *reply)
{
    struct attempt *attempt = reply->attempt;
    think_finish(&reply->think, &attempt->text);
    bool explained = !str_blank(buf_text(&reply->refusal));
    const char *why = ending_excerpt(attempt, explained ? reply->refusal.data : reply->stop_name);
    switch (explained && reply->stop != STOP_FILTER ? STOP_REFUSAL : reply->stop) {
    case STOP_REFUSAL:
        ending_fail(attempt, STATUS_REFUSED, ADVICE_NONE,
                    "The model declined to answer (\"%s\"). Reword the question, or ask another "
                    "model.",
                    why);
        break;
    case STOP_FILTER:
        ending_fail(attempt, STATUS_CONTENT_FILTERED, ADVICE_NONE,
                    "The provider's content filter stopped the answer (\"%s\"). Reword the "
                    "question, or ask another model.",
                    why);
        break;
    case STOP_FAULT:
        ending_fail(attempt, STATUS_ERROR, ADVICE_RETRY,
                    "The provider gave up before the answer was finished (\"%s\"). Try again.",
                    why);
        break;
    case STOP_INVALID:
        ending_fail(attempt, STATUS_MALFORMED, ADVICE_NONE,
                    "The provider rejected what the model wrote (\"%s\"). Ask again, or ask "
                    "another model.",
                    why);
        break;
    case STOP_PAUSE:
        end(attempt, STATUS_TRUNCATED, ADVICE_CONTINUE);
        break;
    default:
        end_with_answer(attempt, reply->stop);
    }
}

void ending_cut(struct reply *reply)
{
    ending_fail(reply->attempt, STATUS_ERROR, ADVICE_RETRY,
                "The reply was cut off before its end, after %zu bytes of the answer. Try again.",
                reply->attempt->text.length);
}

void ending_fault(struct reply *reply)
{
    static const struct {
        enum status status;
        enum advice advice;
    } endings[] = {
        [HTTP_FAULT_PASSING] = {STATUS_ERROR, ADVICE_RETRY},
        [HTTP_FAULT_TIMEOUT] = {STATUS_TIMEOUT, ADVICE_RETRY},
        [HTTP_FAULT_LASTING] = {STATUS_ERROR, ADVICE_NONE},
        [HTTP_FAULT_BAD_REPLY] = {STATUS_MALFORMED, ADVICE_NONE},
    };
    enum http_fault fault = reply->http->fault;
    ending_fail(reply->attempt, endings[fault].status, endings[fault].advice, "%s",
                reply->http->error);
}

void ending_too_large(struct reply *reply)
{
    ending_fail(reply->attempt, STATUS_MALFORMED, ADVICE_NONE,
                "The reply is larger than %zu MiB, so it was refused. Check that the server obeys "
                "output limits, or lower max_output_tokens.",
                REPLY_LIMIT / MIB);
}

void ending_web_page(struct reply *reply)
{
    struct attempt *attempt = reply->attempt;
    attempt->billing = BILLING_NONE;
    ending_fail(attempt, STATUS_MALFORMED, ADVICE_NONE,
                "%s answered with a web page, not an API's reply. Check the provider's base_url, "
                "and whether your network wants you to sign in.",
                url_display(attempt->arena, reply->request->url));
}

void ending_foreign(struct reply *reply)
{
    struct attempt *attempt = reply->attempt;
    ending_fail(attempt, STATUS_MALFORMED, ADVICE_NONE,
                "The reply from %s is not in the %s format (\"%s\"). Check the provider's base_url "
                "and wire.",
                url_display(attempt->arena, reply->request->url), reply->request->wire->name,
                ending_excerpt(attempt, buf_text(&reply->head)));
}

void ending_unreadable(struct reply *reply, const char *text)
{
    ending_fail(
        reply->attempt, STATUS_MALFORMED, ADVICE_NONE,
        "The reply holds JSON that is broken, nested more than %d levels deep or of more "
        "than %d values (\"%s\"). Ask again, and if it recurs check the provider's base_url.",
        JS_MAX_DEPTH, JS_MAX_VALUES, ending_excerpt(reply->attempt, text));
}
