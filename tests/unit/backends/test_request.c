#include "backends/trial.h"
#include "net/server.h"

#define TURNS                                                                                      \
    "{'role':'user','content':'Q?'},{'role':'assistant','content':'A.'},{'role':'user','content':" \
    "'Sure?'}"
#define FOLDED "[{'role':'user','content':'Be brief.\\n\\nQ?'}]"

static void assert_json(struct arena *arena, const json_t *value, const char *wanted)
{
    assert_string_equal(js_dump(arena, value), quoted(arena, wanted));
}

static void each_wire_writes_its_request(void **state)
{
    static const char *const cases[][4] = {
        {"anthropic", "http://api.invalid/v1/messages",
         "{'anthropic-version':'2026-10-21','x-api-key':'" KEY "'}",
         "{'model':'m-1','max_tokens':16000,'system':'Be brief.','messages':[" TURNS "],"
         "'thinking':{'type':'adaptive'},'output_config':{'effort':'low'},'stream':true}"},
        {"responses", "http://api.invalid/responses", "{'authorization':'Bearer " KEY "'}",
         "{'model':'m-1','instructions':'Be brief.','input':[" TURNS "],'max_output_tokens':16000,"
         "'reasoning':{'effort':'low'},'store':false,'stream':true}"},
        {"chat", "http://api.invalid/chat/completions", "{'authorization':'Bearer " KEY "'}",
         "{'model':'m-1','messages':[{'role':'system','content':'Be brief.'}," TURNS "],"
         "'max_tokens':16000,'reasoning_effort':'low','stream':true,'stream_options':{'include_"
         "usage':true}}"},
        {"gemini", "http://api.invalid/v1beta/models/m-1:streamGenerateContent?alt=sse",
         "{'x-goog-api-key':'" KEY "'}",
         "{'systemInstruction':{'parts':[{'text':'Be brief.'}]},'contents':["
         "{'role':'user','parts':[{'text':'Q?'}]},{'role':'model','parts':[{'text':'A.'}]},"
         "{'role':'user','parts':[{'text':'Sure?'}]}],"
         "'generationConfig':{'maxOutputTokens':16000,'thinkingConfig':{'thinkingLevel':'LOW'}}}"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct trial *trial = trial_new(*state, cases[i][0]);
        trial->attempt.message_count = 3;
        assert_string_equal(trial_request(trial)->url, cases[i][1]);
        assert_json(*state, trial->request.headers, cases[i][2]);
        assert_json(*state, trial->request.body, cases[i][3]);
    }
}

static void the_limit_outlasts_every_option(void **state)
{
    static const char *const cases[][2] = {
        {"anthropic", "{'model':'m-1','max_tokens':16000,'messages':" FOLDED "}"},
        {"responses", "{'model':'m-1','input':" FOLDED ",'max_output_tokens':16000}"},
        {"chat", "{'model':'m-1','messages':" FOLDED ",'max_completion_tokens':16000}"},
        {"gemini", "{'contents':[{'role':'user','parts':[{'text':'Be brief.\\n\\nQ?'}]}],"
                   "'generationConfig':{'maxOutputTokens':16000}}"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct trial *trial = trial_new(*state, cases[i][0]);
        trial->attempt.avoid = ~0U;
        assert_json(*state, trial_request(trial)->body, cases[i][1]);
        assert_int_equal(trial->request.options, 0);
    }
}

static void quirks_come_from_the_row(void **state)
{
    struct trial *trial = trial_new(*state, "chat");
    trial->provider.row =
        json_of(*state, "{'key_header':'Api-Key','headers':{'X-Team':'a','X-N':2},"
                        "'limit_field':'max_completion_tokens','effort_field':'reasoning','effort_"
                        "names':{'low':'minimal'}}");
    const struct request *request = trial_request(trial);
    assert_json(*state, request->headers, "{'api-key':'" KEY "','x-team':'a','x-n':'2'}");
    assert_int_equal(js_int(request->body, "max_completion_tokens", 0), 16000);
    assert_json(*state, js_at(request->body, "reasoning"), "{'effort':'minimal'}");
}

static void an_auth_token_is_a_bearer(void **state)
{
    struct trial *trial = trial_new(*state, "anthropic");
    trial->provider.key_name = "ANTHROPIC_AUTH_TOKEN";
    assert_json(*state, trial_request(trial)->headers,
                "{'anthropic-version':'2026-10-21','authorization':'Bearer " KEY "'}");
}

static void long_shared_text_is_marked_for_the_cache(void **state)
{
    struct trial *trial = trial_new(*state, "anthropic");
    const char *shared = repeated(*state, "é", 2048);
    trial->messages[0] =
        (struct message){.text = arena_printf(*state, "%séQ", shared), .shared = 4097};
    json_t *content = js_at(trial_request(trial)->body, "messages.0.content");
    assert_string_equal(js_str(content, "0.text"), shared);
    assert_string_equal(js_str(content, "0.cache_control.type"), "ephemeral");
    assert_json(*state, js_at(content, "1"), "{'type':'text','text':'éQ'}");

    trial->messages[0].text = arena_printf(*state, "%s\n\n", shared);
    assert_int_equal(json_array_size(js_at(trial_request(trial)->body, "messages.0.content")), 1);
    trial->attempt.avoid = OPTION_CACHE;
    assert_non_null(js_str(trial_request(trial)->body, "messages.0.content"));
    trial->attempt.avoid = 0;
    trial->messages[0].shared = 4095;
    assert_non_null(js_str(trial_request(trial)->body, "messages.0.content"));
}

static void gemini_escapes_the_model_and_continues(void **state)
{
    struct trial *trial = trial_new(*state, "gemini");
    trial->provider.base_url = "http://api.invalid/v1beta";
    trial->who.model = "models/a/../b?c";
    trial->attempt.avoid = OPTION_STREAM;
    trial->attempt.continuation = "next";
    assert_string_equal(trial_request(trial)->url,
                        "http://api.invalid/v1beta/models/a%2F..%2Fb%3Fc:generateContent");
    assert_string_equal(js_str(trial->request.body, "continuationToken"), "next");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(each_wire_writes_its_request),
        arena_test(the_limit_outlasts_every_option),
        arena_test(quirks_come_from_the_row),
        arena_test(an_auth_token_is_a_bearer),
        arena_test(long_shared_text_is_marked_for_the_cache),
        arena_test(gemini_escapes_the_model_and_continues),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
