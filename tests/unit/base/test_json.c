#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/json.h"
#include "base/jsonc.h"
#include "base/lenient.h"
#include "base/utf8.h"
#include "unit.h"

static const char *nested(struct arena *arena, size_t depth)
{
    char *text = arena_alloc(arena, 2 * depth + 1);
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    return text;
}

static void depth_is_limited_exactly(void **state)
{
    assert_non_null(js_read(*state, nested(*state, JS_MAX_DEPTH)));
    assert_null(js_read(*state, nested(*state, JS_MAX_DEPTH + 1)));
    assert_non_null(js_read(*state, arena_printf(*state, "\"\\\"%s\"", nested(*state, 999))));
}

static void bad_text_is_repaired_and_good_text_kept(void **state)
{
    json_t *value = js_read(*state, "\"\\u0000 \\ud83d \xFF \\ud83d\\ude00 \\\\u0000\"");
    assert_string_equal(json_string_value(value),
                        UTF8_REPLACEMENT " " UTF8_REPLACEMENT " " UTF8_REPLACEMENT " 😀 \\u0000");
}

static void merging_deletes_on_null(void **state)
{
    json_t *target = js_read(*state, "{\"a\":{\"b\":1,\"c\":2},\"d\":[1]}");
    js_merge(target, js_read(*state, "{\"a\":{\"b\":null,\"e\":{\"f\":null}},\"d\":[2]}"));
    assert_string_equal(js_dump(*state, target), "{\"a\":{\"c\":2,\"e\":{}},\"d\":[2]}");
}

static void comments_and_trailing_commas_go_and_strings_stay(void **state)
{
    char text[] = "{\"a\": \"//,]\\\"\", // x\n /* y\n */ \"b\": {\"a\": 1,\n\"c\": [2,],}, }";
    jsonc_blank(text);
    assert_string_equal(js_dump(*state, js_read(*state, text)),
                        "{\"a\":\"//,]\\\"\",\"b\":{\"a\":1,\"c\":[2]}}");
    assert_int_equal(jsonc_line(text, (const char *[]){"b", "c", NULL}), 4);
    assert_int_equal(jsonc_line(text, (const char *[]){"b", "missing", NULL}), 3);
    assert_int_equal(jsonc_line(text, (const char *[]){"c", NULL}), 1);
}

static bool has_x(const json_t *object)
{
    return js_at(object, "x") != NULL;
}

static void model_written_json_is_forgiven(void **state)
{
    const char *cases[][2] = {
        {"Sure: {\"x\": \"a\"} Hope it helps {!}", "a"},
        {"{\"x\": \"first\"} then {\"x\": \"last\"}", "last"},
        {"if (a) { return; }\n{\"capsule\": [{\"x\": \"a\"}]}", "a"},
        {"{\"x\": \"one\ntwo\",}", "one\ntwo"},
        {"{\"x\": \"C:\\dir \\frac \\n\"}", "C:\\dir \\frac \n"},
        {"{'x': 'it's', 'y': None}", "it's"},
        {"{x: \"say \"no\", then go\", // why\n y: 1}", "say \"no\", then go"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(js_str_or(lenient_find(*state, cases[i][0], has_x).object, "x", "-"),
                            cases[i][1]);
    assert_null(lenient_find(*state, "{\"x\": \"cut off", has_x).object);
    assert_null(lenient_find(*state, "{\"y\": 1}", has_x).object);
}

static void a_found_object_takes_its_fence_with_it(void **state)
{
    const char *text = "Before.\n```json\n{\"x\": 1}\n```\nAfter.";
    struct found_json found = lenient_find(*state, text, has_x);
    assert_int_equal(found.start, strlen("Before.\n"));
    assert_string_equal(text + found.end, "\nAfter.");
}

static int allocations_left;

static void *scarce_malloc(size_t size)
{
    if (allocations_left-- > 0)
        return malloc(size);
    errno = ENOMEM;
    return NULL;
}

static int parse_in_child(struct arena *arena, int allocations)
{
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        allocations_left = allocations;
        json_set_alloc_funcs(scarce_malloc, free);
        _exit(js_read(arena, "{\"a\": [1, \"b\"]}") ? 0 : 1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void a_lack_of_memory_is_never_blamed_on_the_text(void **state)
{
    int allocations = 0;
    for (int status; (status = parse_in_child(*state, allocations)) != 0; allocations++)
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    assert_true(allocations > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(depth_is_limited_exactly),
        arena_test(bad_text_is_repaired_and_good_text_kept),
        arena_test(a_lack_of_memory_is_never_blamed_on_the_text),
        arena_test(merging_deletes_on_null),
        arena_test(comments_and_trailing_commas_go_and_strings_stay),
        arena_test(model_written_json_is_forgiven),
        arena_test(a_found_object_takes_its_fence_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
