#include "backends/api/failure.h"

#include <inttypes.h>

#include "backends/api/complaint.h"
#include "backends/api/ending.h"
#include "base/str.h"
#include "net/url.h"

#define NUMBER "([0-9][0-9,]*)"
#define LIMIT_FIELD "max_?(completion_|output_?|new_)?tokens"

/* A whole word, which is not part of a model's id such as "kimi-thinking". */
#define WORD(pattern) "(^|[^a-z0-9_/-])(" pattern ")([^a-z0-9_/-]|$)"

enum {
    LEAST_USEFUL_OUTPUT = 1024
};

struct failure {
    struct attempt *attempt;
    const struct reply *reply;
    struct complaint complaint;
    const char *evidence; /* such as `HTTP 429: "Slow down."` */
};

/* Each rule below ends the attempt and returns true, if the failure is of its kind. */
static bool conclude(const struct failure *failure, enum status status, enum advice advice,
                     const char *cause, const char *remedy)
{
    ending_fail(failure->attempt, status, advice, "%s (%s). %s", cause, failure->evidence, remedy);
    return true;
}

static bool says(const struct failure *failure, const char *pattern)
{
    return complaint_says(&failure->complaint, pattern);
}

/* Whether the status leaves it open that the fault is in the request's body. */
static bool blames_body(const struct failure *failure)
{
    int status = failure->complaint.status;
    return status == 0 || status == 400 || status == 422;
}

static const char *key_phrase(const struct attempt *attempt)
{
    const struct provider *provider = attempt->provider;
    if (!provider->key || !provider->key_name)
        return provider->key ? "the key" : "a request with no key";
    return arena_printf(attempt->arena, "the key in %s, from %s", provider->key_name,
                        provider_key_place(provider));
}

static const char *about_key(const struct failure *failure, const char *lead)
{
    return arena_printf(failure->attempt->arena, "%s %s", lead, key_phrase(failure->attempt));
}

static bool less_output(const struct failure *failure, int64_t allowed, const char *cause,
                        const char *remedy)
{
    failure->attempt->allowed_tokens = allowed < failure->attempt->max_output ? allowed : 0;
    return conclude(failure, STATUS_ERROR, ADVICE_LESS_OUTPUT, cause, remedy);
}

static bool redirected(const struct failure *failure)
{
    const struct http_reply *http = failure->reply->http;
    if (http->status / 100 != 3)
        return false;
    struct arena *arena = failure->attempt->arena;
    const char *to = http->location ? http->location : js_str(http->headers, "location");
    ending_fail(failure->attempt, STATUS_ERROR, ADVICE_NONE,
                "%s redirects to %s (HTTP %d), which was not followed, so that the key and the "
                "question go nowhere else. If you trust that address, change the provider's "
                "base_url.",
                url_display(arena, failure->reply->request->url),
                to ? ending_excerpt(failure->attempt, url_display(arena, to)) : "no address",
                http->status);
    return true;
}

static bool low_credit(const struct failure *failure)
{
    static const char *const affordable[] = {"can only afford " NUMBER, NULL};
    int64_t tokens = complaint_number(&failure->complaint, affordable);
    return tokens > 0 && tokens < failure->attempt->max_output &&
           less_output(failure, tokens,
                       about_key(failure, "Too little credit is left for this output limit on"),
                       "Add credit, or lower max_output_tokens.");
}

static bool no_credit(const struct failure *failure)
{
    const struct complaint *complaint = &failure->complaint;
    /* OpenRouter's 402, which has no named code, may only mean that other calls hold the credit. */
    if (complaint->status == 402 && failure->attempt->retry_after_ms >= 0 && !*complaint->codes)
        return conclude(failure, STATUS_RATE_LIMITED, ADVICE_RETRY,
                        about_key(failure, "No credit is free just now for"),
                        "Wait, or add credit.");
    bool empty = complaint->status == 402 ||
                 says(failure, "insufficient[_ ](quota|balance|credit|funds)|credit[_ ]balance|"
                               "spend(ing)?[_ ](limit|cap)|usage_limit_exceeded|API usage limits|"
                               "billing_(error|hard_limit|not_active)|prepayment|"
                               "exceeded_current_quota|(all|any|no|out of) ([a-z]+ )?credits");
    return empty && conclude(failure, STATUS_ERROR, ADVICE_NONE,
                             about_key(failure, "The account has no credit left, or has reached "
                                                "its spending limit, for"),
                             "Add credit or raise the limit, or ask another provider's model.");
}

static bool filtered(const struct failure *failure)
{
    return (blames_body(failure) || failure->complaint.status == 403) &&
           says(failure, "content[_ ](filter|policy|management)|moderation|flagged|"
                         "data_?inspection_?failed|Content Exists Risk") &&
           conclude(failure, STATUS_CONTENT_FILTERED, ADVICE_NONE,
                    "The provider's content filter refused the prompt",
                    "Reword the question, or ask another model.");
}

static bool bad_key(const struct failure *failure)
{
    const struct provider *provider = failure->attempt->provider;
    if (failure->complaint.status != 401 &&
        !says(failure, "API_KEY_INVALID|(invalid|incorrect)[_ ](x-)?api[_ -]key|"
                       "API key (is )?(not valid|invalid|expired|was reported)"))
        return false;
    const char *remedy = "Name the variable that holds one in the provider's api_key_env.";
    if (provider->key_name)
        remedy = provider_rekey_advice(failure->attempt->arena, provider);
    return conclude(failure, STATUS_ERROR, ADVICE_NONE, about_key(failure, "The provider rejected"),
                    remedy);
}

static bool rate_limited(const struct failure *failure)
{
    return failure->complaint.status == 429 &&
           conclude(failure, STATUS_RATE_LIMITED, ADVICE_RETRY,
                    "The provider is limiting this account's requests",
                    "Wait and try again, or lower the provider's concurrency.");
}

static bool overflowed(const struct failure *failure)
{
    static const char *const windows[] = {"context [a-z]+ [a-z (]*" NUMBER "\\)? tokens",
                                          "[0-9] > " NUMBER,
                                          "tokens > " NUMBER,
                                          "tokens allowed \\(?" NUMBER,
                                          "prompt length is " NUMBER,
                                          "token limit:? " NUMBER,
                                          "input length should be \\[[0-9]+, ?" NUMBER,
                                          NUMBER " maximum context",
                                          NULL};
    static const char *const prompts[] = {NUMBER " in the messages", NUMBER " of text input",
                                          NUMBER " input tokens", NUMBER " \\+ [0-9]", NULL};
    if (failure->complaint.status != 413 &&
        !says(failure, "context[_ ](length|window|size|limit)|(prompt|input) is too long|"
                       "maximum prompt length|input token count|model token limit|"
                       "range of input length|prompt exceeds"))
        return false;
    if (says(failure, LIMIT_FIELD "`? must be less"))
        return false; /* Groq's, which mentions the window only in passing */
    int64_t window = complaint_number(&failure->complaint, windows);
    int64_t prompt = complaint_number(&failure->complaint, prompts);
    int64_t room = prompt ? window - prompt : 0;
    if (room >= LEAST_USEFUL_OUTPUT && room < failure->attempt->max_output)
        return less_output(failure, room,
                           "The prompt and the output limit together overrun the context window",
                           "Lower max_output_tokens, or send less text.");
    failure->attempt->allowed_tokens = window;
    return conclude(failure, STATUS_ERROR, ADVICE_LESS_INPUT,
                    "The prompt is too long for the model",
                    "Send less text, or ask a model with a larger context window.");
}

static bool output_too_high(const struct failure *failure)
{
    static const char *const most[] = {"at most " NUMBER,
                                       "[0-9] > " NUMBER,
                                       "\\[[0-9]+, ?" NUMBER "]",
                                       "or equal to `?" NUMBER,
                                       "<= ?" NUMBER,
                                       "maximum[a-z ]* " NUMBER,
                                       "between [0-9]+ and " NUMBER,
                                       NULL};
    static const char *const beyond[] = {"to " NUMBER " \\(exclusive", NULL};
    if (!blames_body(failure) || !says(failure, LIMIT_FIELD))
        return false;
    int64_t allowed = MAX(complaint_number(&failure->complaint, most),
                          complaint_number(&failure->complaint, beyond) - 1);
    if (!allowed && !says(failure, "too (large|high|big)|exceed|above.max|out of range"))
        return false;
    return less_output(failure, allowed, "The output limit is higher than the model allows",
                       "Lower max_output_tokens.");
}

/* OpenRouter says with a 404 that no route can do something, and local servers with a 500. */
static bool lacks_ability(const struct failure *failure, const char *pattern)
{
    int status = failure->complaint.status;
    bool unable = says(failure, "support|enabled|missing data");
    bool rejected = status == 400 || status == 415 || status == 422 ||
                    (unable && (status == 403 || status == 404 || status == 500));
    return rejected && !failure->reply->written && says(failure, pattern);
}

/* Images outweigh any text, so it is they that make a request too large. */
static bool rejected_images(const struct failure *failure)
{
    static const char signs[] = "image_url|input_image|inline_?data|multi.?modal|mime.?type|"
                                "content.? must be a string|" WORD("images?|vision");
    return failure->attempt->has_images &&
           !says(failure, "context[_ ](length|window|size|limit)") &&
           (failure->complaint.status == 413 || lacks_ability(failure, signs)) &&
           conclude(failure, STATUS_ERROR, ADVICE_NO_IMAGES, "The provider rejected the images",
                    "Attach smaller ones as PNG or JPEG, or ask a model that can see.");
}

static bool rejected_search(const struct failure *failure)
{
    return failure->attempt->search &&
           lacks_ability(failure, "web.?search|google.?search|grounding|max_tool_calls|" WORD(
                                      "tools?|search")) &&
           conclude(failure, STATUS_ERROR, ADVICE_NO_SEARCH,
                    "The provider rejected its web search tool",
                    "Allow web search for this account, or ask without it.");
}

static bool unknown_model(const struct failure *failure)
{
    const struct complaint *complaint = &failure->complaint;
    bool named = complaint->status < 500 &&
                 says(failure, "model_?not_?found|DeploymentNotFound|not a valid model|"
                               "(unknown|invalid|no such)[_ ]model|"
                               "model ([^ ]+ )?(was |is |does |has been )?"
                               "(not found|not exist|decommissioned|retired|deprecated)");
    bool implied = complaint->status == 404 && complaint->structured &&
                   !str_eq(str_trim(failure->attempt->arena, complaint->words), "Not Found") &&
                   !says(failure, WORD("url|route|path|file|page|resource|policy"));
    if (!named && !implied)
        return false;
    return conclude(failure, STATUS_ERROR, ADVICE_UNKNOWN_MODEL,
                    arena_printf(failure->attempt->arena,
                                 "The provider has no model %s, or none for this account",
                                 failure->attempt->who->model),
                    "Check the id; `consult models` lists what can be used.");
}

static unsigned options_named(const struct complaint *complaint)
{
    static const struct {
        enum option option;
        const char *pattern;
    } names[] = {
        {OPTION_EFFORT, WORD("effort|reasoning(_?effort)?|output_config|"
                             "think(ing)?(_?level|_?config)?")},
        {OPTION_STREAM, WORD("stream(ing)?|streamGenerateContent")},
        {OPTION_STREAM_OPTIONS, "stream_options|include_usage"},
        {OPTION_CACHE, "cache_control|prompt caching"},
        {OPTION_STORE, WORD("store")},
        {OPTION_SYSTEM, WORD("system(_?instruction)?|instructions|developer instruction|"
                             "roles must alternate")},
        {OPTION_LIMIT_NAME, LIMIT_FIELD},
    };
    unsigned named = 0;
    for (size_t i = 0; i < COUNT(names); i++)
        if (complaint_says(complaint, names[i].pattern))
            named |= names[i].option;
    /* A complaint about the options is apt to mention the stream as well. */
    return named & OPTION_STREAM_OPTIONS ? named & ~(unsigned)OPTION_STREAM : named;
}

static bool rejected_option(const struct failure *failure)
{
    /* With no status at all, "the stream broke" would read as a rejection of streaming. */
    if (!blames_body(failure) || !failure->complaint.status || failure->reply->written)
        return false;
    unsigned used = failure->reply->request->options;
    unsigned rejected = used & options_named(&(struct complaint){.all = failure->complaint.param});
    if (!rejected)
        rejected = used & options_named(&failure->complaint);
    failure->attempt->avoid |= rejected;
    return rejected && conclude(failure, STATUS_ERROR, ADVICE_ADJUST,
                                "The provider rejected an optional parameter",
                                "If this recurs, check the provider's wire and other settings.");
}

static bool by_status(const struct failure *failure)
{
    int status = failure->complaint.status;
    if (status == 403)
        return conclude(failure, STATUS_ERROR, ADVICE_NONE,
                        about_key(failure, "The provider denied access to"),
                        "Check that the key may use this model, from where you are.");
    if (status == 404 || status == 405) {
        struct arena *arena = failure->attempt->arena;
        return conclude(failure, STATUS_ERROR, ADVICE_NONE,
                        arena_printf(arena, "Nothing takes this request at %s",
                                     url_display(arena, failure->reply->request->url)),
                        "Check the provider's base_url and wire, and the model's id.");
    }
    if (status == 407)
        return conclude(failure, STATUS_ERROR, ADVICE_NONE, "The proxy wants a password",
                        "Put its user name and password in HTTP_PROXY.");
    if (status == 408)
        return conclude(failure, STATUS_TIMEOUT, ADVICE_RETRY, "The provider timed out",
                        "Try again.");
    if (status == 503 || status == 529)
        return conclude(failure, STATUS_ERROR, ADVICE_RETRY,
                        "The provider is overloaded or unavailable", "Try again in a while.");
    if (status == 0 || status == 409 || status >= 500)
        return conclude(failure, STATUS_ERROR, ADVICE_RETRY, "The provider failed",
                        "Try again in a while.");
    bool invited = str_eq(js_str(failure->reply->http->headers, "x-should-retry"), "true");
    return conclude(failure, STATUS_ERROR, invited ? ADVICE_RETRY : ADVICE_NONE,
                    "The provider rejected the request",
                    "Change what it objects to, or ask another model.");
}

static const char *evidence_of(const struct reply *reply, const struct complaint *complaint)
{
    struct buf evidence = {0};
    const char *words = ending_excerpt(reply->attempt, complaint->words);
    if (!http_succeeded(reply->http))
        buf_printf(&evidence, "HTTP %d", reply->http->status);
    else
        buf_puts(&evidence, reply->written ? "midway through its reply" : "in its reply");
    if (*words == '<')
        buf_puts(&evidence, ", with a web page");
    else if (*words)
        buf_printf(&evidence, ": \"%s\"", words);
    return buf_finish(&evidence, reply->attempt->arena);
}

/* A gateway that timed out may have left the model working. */
static bool refused_outright(const struct reply *reply)
{
    int status = reply->http->status;
    if (!http_succeeded(reply->http))
        return status != 504 && status != 524;
    return reply->messages <= 1 && !reply->written && reply->attempt->billing != BILLING_REPORTED;
}

void failure_end(struct reply *reply, const json_t *message)
{
    /* In order: a status such as 429 or 400 means several things, and the gravest goes first. */
    static bool (*const rules[])(const struct failure *) = {
        redirected,    low_credit,      no_credit,  filtered,        bad_key,
        rate_limited,  rejected_images, overflowed, output_too_high, rejected_search,
        unknown_model, rejected_option, by_status,
    };
    struct attempt *attempt = reply->attempt;
    const struct http_reply *http = reply->http;
    if (!message)
        message = js_own(attempt->arena, js_text(buf_text(&reply->head)));
    struct failure failure = {
        .attempt = attempt,
        .reply = reply,
        .complaint =
            complaint_read(attempt->arena, message, http_succeeded(http) ? 0 : http->status),
    };
    failure.evidence = evidence_of(reply, &failure.complaint);
    attempt->retry_after_ms = http_retry_after_ms(http->headers);
    if (attempt->retry_after_ms < 0)
        attempt->retry_after_ms = failure.complaint.retry_delay_ms;
    if (refused_outright(reply))
        attempt->billing = BILLING_NONE;

    for (size_t i = 0; i < COUNT(rules); i++)
        if (rules[i](&failure))
            break;
    if (attempt->advice == ADVICE_RETRY && !http_succeeded(http) &&
        str_eq(js_str(http->headers, "x-should-retry"), "false"))
        attempt->advice = ADVICE_NONE;
}
