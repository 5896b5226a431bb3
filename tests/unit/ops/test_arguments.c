#include "ops/fit.h"
#include "ops/op.h"
#include "unit.h"

static const char *checked(struct arena *arena, const char *args)
{
    struct error err;
    json_t *clean =
        params_check(arena, op_find("consult", &err)->params, js_read(arena, args), &err);
    return clean ? js_dump(arena, clean) : arena_strdup(arena, err.message);
}

static void strings_and_nulls_stand_for_other_types(void **state)
{
    assert_string_equal(
        checked(*state,
                "{\"prompt\":\"[1]\",\"models\":\"a, b\",\"attachments\":\"[\\\"x\\\"]\","
                "\"tier\":null,\"effort\":\"\",\"dry_run\":\"True\",\"max_run_usd\":\"0.5\","
                "\"roles\":\"a=sre,b=Be brief, be kind\"}"),
        "{\"prompt\":\"[1]\",\"attachments\":[\"x\"],\"models\":[\"a\",\"b\"],"
        "\"roles\":{\"a\":\"sre\",\"b\":\"Be brief, be "
        "kind\"},\"max_run_usd\":0.5,\"dry_run\":true}");
}

static void a_bad_argument_is_named_with_its_remedy(void **state)
{
    const char *cases[][2] = {
        {"{}", "prompt is missing"},
        {"{\"prompt\":\" \"}", "prompt is empty"},
        {"[]", "must be a JSON object"},
        {"{\"promt\":\"q\"}", "Did you mean prompt?"},
        {"{\"prompt\":\"q\",\"effort\":\"hihg\"}", "Did you mean high?"},
        {"{\"prompt\":\"q\",\"max_run_usd\":-1}", "must be from 0 to"},
        {"{\"prompt\":\"q\",\"max_output_tokens\":99.5}", "a whole number"},
        {"{\"prompt\":\"q\",\"dry_run\":\"perhaps\"}", "true or false"},
        {"{\"prompt\":\"q\",\"models\":[]}", "1 to 64 entries"},
        {"{\"prompt\":\"q\",\"models\":[{\"model\":\"a\",\"stanse\":\"b\"}]}", "a stance"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_contains(checked(*state, cases[i][0]), cases[i][1]);
}

static const char *awkward_text(struct arena *arena, int times)
{
    struct buf text = {0};
    while (times--)
        buf_puts(&text, "é\"\n\1😀 ");
    return buf_finish(&text, arena);
}

static void a_large_result_keeps_its_verdict_and_every_member(void **state)
{
    json_t *result = js_own(*state, json_pack("{sssss[]}", "synthesis", awkward_text(*state, 4000),
                                              "run_id", "r1", "manifest"));
    for (int i = 0; i < 64; i++)
        js_push(js_at(result, "manifest"),
                json_pack("{sssss{ss}}", "slug", "ada", "status", "OK", "capsule", "position",
                          awkward_text(*state, 40)));
    json_t *fitted = js_own(*state, fit_result(result, 16000));
    assert_in_range(js_size(fitted), 15900, 16000);
    assert_string_equal(js_str(fitted, "manifest.63.status"), "OK");
    assert_contains(js_str(fitted, "synthesis"), "[…]");
    assert_contains(js_str(fitted, "truncated"), "get_run(run_id=\"r1\"");
}

static void pages_fit_and_join_up(void **state)
{
    const char *text = awkward_text(*state, 500);
    struct buf joined = {0};
    for (int64_t offset = 0; offset >= 0;) {
        struct error err;
        json_t *page = js_own(*state, json_object());
        assert_int_equal(fit_page(page, text, offset, 300, &err), 0);
        assert_in_range(js_size(page), 1, 300);
        buf_puts(&joined, js_str(page, "text"));
        offset = js_int(page, "next_offset", -1);
    }
    assert_string_equal(buf_finish(&joined, *state), text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(strings_and_nulls_stand_for_other_types),
        arena_test(a_bad_argument_is_named_with_its_remedy),
        arena_test(a_large_result_keeps_its_verdict_and_every_member),
        arena_test(pages_fit_and_join_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
