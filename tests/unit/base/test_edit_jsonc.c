#include "unit.h"

#include "base/edit.h"

static const char *set(struct arena *arena, const char *text, const char *const *keys,
                       const char *value)
{
    struct error err;
    const char *edited = edit_set(arena, &edit_jsonc, text, keys, js_read(arena, value), &err);
    return edited ? edited : arena_strdup(arena, err.message);
}

static void test_a_member_is_added_in_the_files_style_and_removed_without_trace(void **state)
{
    static const char *const cases[][2] = {
        {"{}", "{\n  \"n\": 1\n}"},
        {"{\"a\":0}", "{\"a\":0,\"n\":1}"},
        {"{ \"a\": 0 }", "{ \"a\": 0, \"n\": 1 }"},
        {"{\"a\":0,}", "{\"a\":0,\"n\":1,}"},
        {"{\r\n\t\"a\": 0\r\n}", "{\r\n\t\"a\": 0,\r\n\t\"n\": 1\r\n}"},
        {"{\r  \"a\": 0 // x\r}", "{\r  \"a\": 0, // x\r  \"n\": 1\r}"},
        {"{\n  \"a\": 0,\n}\n", "{\n  \"a\": 0,\n  \"n\": 1,\n}\n"},
        {"{\n  \"a\": 0 // b, }\n}", "{\n  \"a\": 0, // b, }\n  \"n\": 1\n}"},
        {"{\n  \"a\": \"}\\\"//\"\n  /* , */\n}",
         "{\n  \"a\": \"}\\\"//\",\n  /* , */\n  \"n\": 1\n}"},
        {"{\n  // none\n}", "{\n  // none\n  \"n\": 1\n}"},
        {"{\"a\":100000000000000000000}", "{\"a\":100000000000000000000,\"n\":1}"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_string_equal(set(*state, cases[i][0], KEYS("n"), "1"), cases[i][1]);
        assert_string_equal(set(*state, cases[i][1], KEYS("n"), NULL), cases[i][0]);
    }
}

static void test_missing_holders_are_made(void **state)
{
    assert_string_equal(set(*state, "// mine", KEYS("a", "b"), "[1, 2]"),
                        "// mine\n{\n  \"a\": {\n    \"b\": [1, 2]\n  }\n}\n");
    assert_string_equal(set(*state, "{\"a\":null}", KEYS("a", "b"), "1"), "{\"a\":{\"b\":1}}");
    assert_string_equal(set(*state, "{\"z\":0}", KEYS("a", "-"), "1"), "{\"z\":0,\"a\":[1]}");
}

static void test_arrays_are_edited_by_index(void **state)
{
    const char *text = "{\"a\": [1, {\"b\": 2}, 3]}";
    assert_string_equal(set(*state, text, KEYS("a", "-"), "4"), "{\"a\": [1, {\"b\": 2}, 3, 4]}");
    assert_string_equal(set(*state, text, KEYS("a", "1", "b"), "5"), "{\"a\": [1, {\"b\": 5}, 3]}");
    assert_string_equal(set(*state, text, KEYS("a", "1"), NULL), "{\"a\": [1, 3]}");
}

static void test_a_key_is_found_however_it_is_spelled_or_repeated(void **state)
{
    const char *text = "{\"n\":1,\"x\":{\"n\":2},\"\\u006e\":3}";
    assert_string_equal(set(*state, text, KEYS("n"), "4"),
                        "{\"n\":1,\"x\":{\"n\":2},\"\\u006e\":4}");
    assert_string_equal(set(*state, text, KEYS("n"), NULL), "{\"x\":{\"n\":2}}");
}

static void test_an_update_keeps_the_comments_within(void **state)
{
    struct error err;
    const char *text = "{\"a\": {\"b\": 1 /* why */, \"c\": 2, \"d\": 3}}";
    const json_t *value = js_read(*state, "{\"b\": 1, \"c\": 5}");
    assert_string_equal(edit_update(*state, &edit_jsonc, text, KEYS("a"), value, &err),
                        "{\"a\": {\"b\": 1 /* why */, \"c\": 5}}");
}

static void test_what_cannot_be_edited_is_refused_without_quoting_it(void **state)
{
    assert_string_equal(set(*state, "{\n\"a\" \"secret\"}", KEYS("n"), "1"),
                        "line 2: ':' expected");
    assert_contains(set(*state, "[]", KEYS("n"), "1"), "not an object");
    assert_contains(set(*state, "{\"a\": 1}", KEYS("a", "b"), "1"), "no place for a.b");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(test_a_member_is_added_in_the_files_style_and_removed_without_trace),
        arena_test(test_missing_holders_are_made),
        arena_test(test_arrays_are_edited_by_index),
        arena_test(test_a_key_is_found_however_it_is_spelled_or_repeated),
        arena_test(test_an_update_keeps_the_comments_within),
        arena_test(test_what_cannot_be_edited_is_refused_without_quoting_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
