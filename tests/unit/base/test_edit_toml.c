#include "unit.h"

#include "base/edit.h"

static const char *set(struct arena *arena, const char *text, const char *const *keys,
                       const char *value)
{
    struct error err;
    const char *edited = edit_set(arena, &edit_toml, text, keys, js_read(arena, value), &err);
    return edited ? edited : arena_strdup(arena, err.message);
}

static const char *as_json(struct arena *arena, const char *text)
{
    struct error err;
    const json_t *root = edit_read(arena, &edit_toml, text, &err);
    return root ? js_dump(arena, root) : arena_strdup(arena, err.message);
}

static void test_values_are_read(void **state)
{
    static const char *const cases[][2] = {
        {"a = 'c:\\x' # y", "{\"a\":\"c:\\\\x\"}"},
        {"a = \"\\u00e9\\U0001F600\\t\"", "{\"a\":\"é😀\\t\"}"},
        {"a = \"\"\"\n[b]\\\n  c\"\"\"\"", "{\"a\":\"[b]c\\\"\"}"},
        {"a = '''\r\nx\r\n'''", "{\"a\":\"x\\n\"}"},
        {"a = [1_000, 0xff, +1.5, # ]\n true,]", "{\"a\":[1000,255,1.5,true]}"},
        {"a = 1979-05-27 07:32:00Z", "{\"a\":\"1979-05-27 07:32:00Z\"}"},
        {"\"a.b\" . c = {d.e = 1}", "{\"a.b\":{\"c\":{\"d\":{\"e\":1}}}}"},
        {"[[a]]\n[[a]]\n[a.b]\nc = 1", "{\"a\":[{},{\"b\":{\"c\":1}}]}"},
        {"[a.b]\n[a]\nc = 1", "{\"a\":{\"b\":{},\"c\":1}}"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(as_json(*state, cases[i][0]), cases[i][1]);
}

static void test_faults_are_named_by_line(void **state)
{
    static const char *const cases[][2] = {
        {"a = 1\na = 2", "line 2: a key is defined twice"},
        {"[a]\n[a]", "line 2: a table is defined twice"},
        {"a = {}\n[a.b]", "line 2: a table is defined twice"},
        {"a = \"x\nb = 1", "line 1: a string has no closing quote"},
        {"a = \"c:\\q\"", "line 1: a backslash"},
        {"a = word", "line 1: a value is expected"},
        {"a = [1", "line 1: a comma or a closing bracket"},
        {"a = 1 b = 2", "line 1: the line should end"},
        {"[a", "line 1: a table's name"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_contains(as_json(*state, cases[i][0]), cases[i][1]);

    char deep[1000] = "a = ";
    memset(deep + strlen(deep), '[', 900);
    assert_contains(as_json(*state, deep), "nested too deeply");
}

static void test_a_table_is_added_and_removed_without_trace(void **state)
{
    static const char *const cases[][2] = {
        {"", "[s.n]\nk = 1\n"},
        {"a = 0 # x", "a = 0 # x\n\n[s.n]\nk = 1"},
        {"[s.o]\r\n", "[s.o]\r\n\r\n[s.n]\r\nk = 1\r\n"},
        {"s.o.k = 0\n", "s.o.k = 0\n\n[s.n]\nk = 1\n"},
        {"s = { o = {} }\n", "s = { o = {}, n = { k = 1 } }\n"},
        {"s = {}\n", "s = { n = { k = 1 } }\n"},
        {"a = '''\n[s.n]\n'''\n", "a = '''\n[s.n]\n'''\n\n[s.n]\nk = 1\n"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_string_equal(set(*state, cases[i][0], KEYS("s", "n"), "{\"k\": 1}"), cases[i][1]);
        assert_string_equal(set(*state, cases[i][1], KEYS("s", "n"), NULL), cases[i][0]);
    }
}

static void test_a_key_joins_its_table_as_that_is_written(void **state)
{
    static const char *const cases[][2] = {
        {"[s.n]\n  a = 0\n[s.n.e]\n", "[s.n]\n  a = 0\n  k = 1\n[s.n.e]\n"},
        {"[s]\n\"n\".a = 0\nz = 0\n", "[s]\n\"n\".a = 0\nn.k = 1\nz = 0\n"},
        {"s = { n.a = 0 }", "s = { n.a = 0, n.k = 1 }"},
        {"[s.n.e]\n", "[s.n.e]\n\n[s.n]\nk = 1\n"},
        {"[s.n]\nk = [\n 0,\n] # why\n", "[s.n]\nk = 1 # why\n"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(set(*state, cases[i][0], KEYS("s", "n", "k"), "1"), cases[i][1]);
}

static void test_a_table_goes_with_all_its_parts(void **state)
{
    const char *text = "[s.n]\na = {b = 1}\n\n# o\n[s.o]\n\n[ s . 'n' . e ]\nc = 1\n";
    assert_string_equal(set(*state, text, KEYS("s", "n"), NULL), "\n# o\n[s.o]\n");
    assert_string_equal(set(*state, "s = { n.a = 1, o = 2, n.b = 3 }", KEYS("s", "n"), NULL),
                        "s = { o = 2 }");
}

static void test_what_toml_cannot_hold_is_refused(void **state)
{
    assert_contains(set(*state, "a = 1", KEYS("b"), "null"), "cannot be edited safely");
    assert_contains(set(*state, "a = [1]", KEYS("a", "0"), NULL), "cannot be edited safely");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(test_values_are_read),
        arena_test(test_faults_are_named_by_line),
        arena_test(test_a_table_is_added_and_removed_without_trace),
        arena_test(test_a_key_joins_its_table_as_that_is_written),
        arena_test(test_a_table_goes_with_all_its_parts),
        arena_test(test_what_toml_cannot_hold_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
