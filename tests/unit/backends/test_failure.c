#include "backends/trial.h"
#include "net/server.h"

#define SAYS(words) "{'error':{'message':'" words "'}}"
#define CODED(code) "{'error':{'code':'" code "','message':'No.'}}"
#define OUR_KEY "the key in ACME_KEY, from project/.env"
#define NO_CREDIT STATUS_ERROR, ADVICE_NONE, "spending limit, for " OUR_KEY
#define BAD_KEY STATUS_ERROR, ADVICE_NONE, "rejected " OUR_KEY
#define NO_MODEL STATUS_ERROR, ADVICE_UNKNOWN_MODEL, "no model m-1"

static const struct attempt *refuse(struct arena *arena, int status, const char *headers,
                                    const char *body)
{
    struct trial *trial = trial_new(arena, "chat");
    trial->http = (struct http_reply){.status = status, .headers = json_of(arena, headers)};
    return trial_run(trial, body);
}

static const struct {
    int http;
    const char *body;
    enum status status;
    enum advice advice;
    const char *said;
} kinds[] = {
    {401, "", BAD_KEY},
    {400, SAYS("API key not valid."), BAD_KEY},
    {400, "{'code':'x','error':'Incorrect API key provided'}", BAD_KEY},
    {200, "{'error':{'code':401,'message':'No user.'}}", BAD_KEY},
    {403, SAYS("Not in your region."), STATUS_ERROR, ADVICE_NONE, "denied access to " OUR_KEY},
    {402, "", NO_CREDIT},
    {429, CODED("insufficient_quota"), NO_CREDIT},
    {429, CODED("credit_balance_exhausted"), NO_CREDIT},
    {429, CODED("project_spend_limit_exceeded"), NO_CREDIT},
    {429, CODED("organization_usage_limit_exceeded"), NO_CREDIT},
    {429, "{'error':{'details':{'error_code':'enforced_spend_limit_reached'}}}", NO_CREDIT},
    {400, SAYS("You have reached your specified API usage limits."), NO_CREDIT},
    {400, SAYS("Your credit balance is too low."), NO_CREDIT},
    {429, SAYS("Your prepayment credits are depleted."), NO_CREDIT},
    {403, "{'error':'Your team has used all available credits.'}", NO_CREDIT},
    {402, SAYS("You can only afford 0."), NO_CREDIT},
    {429, SAYS("You exceeded your current quota; check your billing."), STATUS_RATE_LIMITED,
     ADVICE_RETRY, "HTTP 429"},
    {429, "data: " SAYS("Slow.") "\n\n", STATUS_RATE_LIMITED, ADVICE_RETRY, "\"Slow.\""},
    {408, "", STATUS_TIMEOUT, ADVICE_RETRY, "timed out"},
    {409, "", STATUS_ERROR, ADVICE_RETRY, "HTTP 409"},
    {500, "[worker] stream died", STATUS_ERROR, ADVICE_RETRY, "[worker] stream died"},
    {502, "<html>\n{x}\n</html>", STATUS_ERROR, ADVICE_RETRY, "HTTP 502, with a web page"},
    {529, "[" SAYS("Busy") "]", STATUS_ERROR, ADVICE_RETRY, "overloaded"},
    {200, SAYS("The stream broke."), STATUS_ERROR, ADVICE_RETRY, "The stream broke."},
    {400, CODED("content_filter"), STATUS_CONTENT_FILTERED, ADVICE_NONE, "filter"},
    {404, CODED("model_not_found"), NO_MODEL},
    {404, "{'error':{'type':'not_found_error','message':'model: m-1'}}", NO_MODEL},
    {400, SAYS("m-1 is not a valid model ID"), NO_MODEL},
    {400, SAYS("Model Not Exist"), NO_MODEL},
    {404, "404 page not found", STATUS_ERROR, ADVICE_NONE, "base_url"},
    {404, SAYS("Invalid URL (POST /x)"), STATUS_ERROR, ADVICE_NONE, "base_url"},
    {400, SAYS("Bad upstream for kimi-thinking"), STATUS_ERROR, ADVICE_NONE,
     "rejected the request"},
    {400, SAYS("Unknown parameter: store"), STATUS_ERROR, ADVICE_NONE, "rejected the request"},
    {400, "{'error':{'message':'Provider error','metadata':{'raw':'Why'}}}", STATUS_ERROR,
     ADVICE_NONE, "Provider error: Why"},
};

static void each_failure_has_its_cause_and_is_free(void **state)
{
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const struct attempt *attempt = refuse(*state, kinds[i].http, "{}", kinds[i].body);
        assert_ending(attempt, kinds[i].status, kinds[i].advice, kinds[i].said);
        assert_int_equal(attempt->billing, BILLING_NONE);
    }
}

static void work_that_may_have_begun_is_not_free(void **state)
{
    assert_int_equal(refuse(*state, 504, "{}", "")->billing, BILLING_UNKNOWN);
    const char *midway = "data: {'choices':[{'delta':{}}]}\n\ndata: " SAYS("Oops") "\n\n";
    assert_int_equal(refuse(*state, 200, "{}", midway)->billing, BILLING_UNKNOWN);
}

static void limits_are_read_from_the_words(void **state)
{
    static const struct {
        const char *words;
        enum advice advice;
        int64_t allowed;
    } cases[] = {
        {"Use fewer max_tokens. You requested up to 16000 tokens, but can only afford 900.",
         ADVICE_LESS_OUTPUT, 900},
        {"max_tokens is too large: 16000. This model supports at most 4,096 completion tokens",
         ADVICE_LESS_OUTPUT, 4096},
        {"max_tokens: 16000 > 8192, which is the maximum for m-1", ADVICE_LESS_OUTPUT, 8192},
        {"the valid range of max_tokens is [1, 8192]", ADVICE_LESS_OUTPUT, 8192},
        {"`max_tokens` must be less than or equal to `8192`, its context_window",
         ADVICE_LESS_OUTPUT, 8192},
        {"maxOutputTokens is from 1 (inclusive) to 8193 (exclusive)", ADVICE_LESS_OUTPUT, 8192},
        {"max_completion_tokens is too large", ADVICE_LESS_OUTPUT, 0},
        {"maximum context length is 8192 tokens. You requested 16192 (192 in the messages)",
         ADVICE_LESS_OUTPUT, 8000},
        {"input length and max_tokens exceed context limit: 190000 + 16000 > 200000",
         ADVICE_LESS_OUTPUT, 10000},
        {"maximum context length is 8192 tokens. You requested 25000 (9000 in the messages)",
         ADVICE_LESS_INPUT, 8192},
        {"prompt is too long: 210000 tokens > 200000 maximum", ADVICE_LESS_INPUT, 200000},
        {"The input token count (9) exceeds the maximum number of tokens allowed (8).",
         ADVICE_LESS_INPUT, 8},
        {"request (5000 tokens) exceeds the available context size (4096 tokens)",
         ADVICE_LESS_INPUT, 4096},
        {"Your input exceeds the context window of this model.", ADVICE_LESS_INPUT, 0},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const struct attempt *attempt =
            refuse(*state, i ? 400 : 402, "{}", arena_printf(*state, SAYS("%s"), cases[i].words));
        assert_ending(attempt, STATUS_ERROR, cases[i].advice, cases[i].words);
        assert_int_equal(attempt->allowed_tokens, cases[i].allowed);
    }
}

static void a_rejected_option_is_dropped_once(void **state)
{
    static const struct {
        const char *wire, *body;
        unsigned option;
    } cases[] = {
        {"chat", SAYS("smol does not support thinking"), OPTION_EFFORT},
        {"chat", SAYS("Unrecognized argument: reasoning_effort"), OPTION_EFFORT},
        {"chat", "{'message':{'detail':[{'loc':['body','stream_options']}]}}",
         OPTION_STREAM_OPTIONS},
        {"chat", "{'error':{'param':'stream','message':'Verify to use this reasoning model.'}}",
         OPTION_STREAM},
        {"chat", SAYS("System role not supported"), OPTION_SYSTEM},
        {"chat", SAYS("max_tokens is not supported. Use max_completion_tokens."),
         OPTION_LIMIT_NAME},
        {"responses", SAYS("Unknown parameter: store."), OPTION_STORE},
        {"responses", SAYS("reasoning.effort is not supported"), OPTION_EFFORT},
        {"anthropic", SAYS("messages.0.content.0.cache_control: not permitted"), OPTION_CACHE},
        {"anthropic", SAYS("adaptive thinking is not supported"), OPTION_EFFORT},
        {"gemini", SAYS("Thinking level is not supported"), OPTION_EFFORT},
        {"gemini", SAYS("Developer instruction is not enabled"), OPTION_SYSTEM},
    };
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        struct trial *trial = trial_new(*state, cases[i / 2].wire);
        trial->messages[0] = (struct message){.text = repeated(*state, "x", 5000), .shared = 4500};
        trial->http.status = 400;
        trial->attempt.avoid = i % 2 ? ~0U : 0;
        const struct attempt *attempt = trial_run(trial, cases[i / 2].body);
        assert_ending(attempt, STATUS_ERROR, i % 2 ? ADVICE_NONE : ADVICE_ADJUST, "rejected");
        assert_int_equal(attempt->avoid, i % 2 ? ~0U : cases[i / 2].option);
    }
}

static void the_provider_says_when_and_whether_to_retry(void **state)
{
    static const struct {
        int http;
        enum advice advice;
        const char *headers, *body;
        int64_t wait_ms;
    } cases[] = {
        {429, ADVICE_RETRY, "{'retry-after':'3'}", "", 3000},
        {429, ADVICE_RETRY, "{}", "{'error':{'details':[{},{'retryDelay':'26.5s'}]}}", 26500},
        {402, ADVICE_RETRY, "{'retry-after':'3'}", "{'error':{'code':402}}", 3000},
        {402, ADVICE_NONE, "{'retry-after':'3'}", "{'error':{'type':'billing_error'}}", 3000},
        {500, ADVICE_NONE, "{'x-should-retry':'false'}", "", -1},
        {400, ADVICE_RETRY, "{'x-should-retry':'true'}", "", -1},
        {401, ADVICE_NONE, "{'x-should-retry':'true'}", "", -1},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const struct attempt *attempt =
            refuse(*state, cases[i].http, cases[i].headers, cases[i].body);
        assert_int_equal(attempt->advice, cases[i].advice);
        assert_int_equal(attempt->retry_after_ms, cases[i].wait_ms);
    }
}

static void no_part_of_the_key_survives_the_cut(void **state)
{
    for (size_t lead = 270; lead < 300; lead++) {
        const char *body =
            arena_printf(*state, SAYS("%s" KEY " is wrong"), repeated(*state, "x", lead));
        assert_null(strstr(refuse(*state, 401, "{}", body)->error, "made"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(each_failure_has_its_cause_and_is_free),
        arena_test(work_that_may_have_begun_is_not_free),
        arena_test(limits_are_read_from_the_words),
        arena_test(a_rejected_option_is_dropped_once),
        arena_test(the_provider_says_when_and_whether_to_retry),
        arena_test(no_part_of_the_key_survives_the_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
