#include "backends/agents/toml.h"

#include "unit.h"

static void reads_every_way_of_writing_a_table(void **state)
{
    const json_t *root = toml_skim(*state, "top = 'a' # not = \"this\"\n"
                                           "dotted . key = true\n"
                                           "inline = { inner = { key = \"b\" }, list = [1, 2] }\n"
                                           "[ model.\"v1.5\" ] # ours\n"
                                           "env_key = [\n  \"ONE\", # first\n  \"TWO\",\n]\n");
    assert_string_equal(js_dump(*state, root),
                        "{\"top\":\"a\",\"dotted\":{\"key\":\"true\"},"
                        "\"inline\":{\"inner\":{\"key\":\"b\"},\"list\":[\"1\",\"2\"]},"
                        "\"model\":{\"v1.5\":{\"env_key\":[\"ONE\",\"TWO\"]}}}");
}

static void finds_no_settings_inside_strings(void **state)
{
    const json_t *root = toml_skim(*state, "a = \"\"\"\n[table]\nmodel = \"no\"\n\"\"\"\n"
                                           "b = \"say \\\" model = 'no'\"\nc = ''\nd = 'C:\\'\n"
                                           "model = \"yes\"\n");
    assert_string_equal(js_str(root, "model"), "yes");
    assert_int_equal(json_object_size(root), 5);
}

static void broken_text_ends(void **state)
{
    const char *text = "a = { b = [1, \"x\\\"\", }, ] = . }\n[[c.'d]]\n= = {{ [ \"\"\"";
    for (size_t length = 0; length <= strlen(text); length++)
        assert_true(json_is_object(toml_skim(*state, arena_strndup(*state, text, length))));

    char *deep = arena_alloc(*state, 100000);
    memset(deep, '[', 99999);
    deep[0] = '=';
    assert_true(json_is_object(toml_skim(*state, deep)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(reads_every_way_of_writing_a_table),
        arena_test(finds_no_settings_inside_strings),
        arena_test(broken_text_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
