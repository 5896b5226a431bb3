#include "context/attachment.h"

#include "base/str.h"
#include "project.h"

#define REPOSITORY                                                       \
    "git init -q; git config user.name T; git config user.email t@test;" \
    "echo one > a.txt; git add .; git commit -qm one;"

/* `specs` is JSON with single quotes. */
static json_t *load(struct arena *arena, const char *specs, struct error *err)
{
    json_t *list = js_read(arena, str_replace(arena, specs, "'", "\""));
    assert_non_null(list);
    return attachments_load(arena, list, roots_load(arena, NULL, "/no/home"), err);
}

static json_t *loaded(struct arena *arena, const char *specs)
{
    struct error err;
    json_t *attachments = load(arena, specs, &err);
    if (!attachments)
        fail_msg("%s", err.message);
    return attachments;
}

static void assert_refused(struct arena *arena, const char *specs, const char *cause)
{
    struct error err;
    assert_null(load(arena, specs, &err));
    assert_int_equal(err.kind, ERROR_INVALID_INPUT);
    assert_contains(err.message, cause);
}

static void a_file_is_decoded_and_described(void **state)
{
    shell(*state, "printf 'caf\\351\\r\\n' > menu.txt");
    json_t *file = json_array_get(loaded(*state, "['menu.txt']"), 0);
    assert_string_equal(js_str(file, "text"), "café\n");
    assert_string_equal(js_str(file, "encoding"), "WINDOWS-1252");
    assert_string_equal(js_str(file, "source"), path_real(*state, "menu.txt"));
    assert_int_equal(js_int(file, "bytes", 0), 6);
}

static void labels_are_short_single_lines_and_unique(void **state)
{
    shell(*state, "touch a");
    json_t *files = loaded(*state, arena_printf(*state,
                                                "['%s/a', {'path':'a', 'label':null, 'base':''},"
                                                " {'path':'a', 'label':'two\\nlines'}]",
                                                env_cwd(*state)));
    assert_string_equal(js_str(files, "0.label"), "a");
    assert_string_equal(js_str(files, "1.label"), "a (2)");
    assert_string_equal(js_str(files, "2.label"), "two lines");
}

static void one_bad_attachment_fails_them_all(void **state)
{
    shell(*state, "touch a; mkfifo pipe; printf '\\211PNG' > logo.png;"
                  "dd if=/dev/zero of=big bs=1 count=1 seek=5242880");
    assert_refused(*state, "['a', 'gone']", "Attachment 2: gone does not exist");
    assert_refused(*state, "['logo.png']", "logo.png is a PNG image with a damaged header");
    assert_refused(*state, "['big']", "5 MiB");
    assert_refused(*state, "['pipe']", "pipe or socket");
    assert_refused(*state, "['.']", "a folder");
    assert_refused(*state, "[7]", "no path");
    assert_refused(*state, "[{'path':7}]", "must be a string");
    assert_refused(*state, "[{'path':'a', 'lable':'x'}]", "Did you mean label?");
    assert_refused(*state, "[{'source':'svn', 'base':'x'}]", "git_diff");
    assert_refused(*state, "[{'source':'git_diff'}]", "needs a base");
}

static void a_diff_goes_to_a_commit_or_the_working_tree(void **state)
{
    shell(*state, REPOSITORY "echo two > a.txt; git commit -qam two; echo three > a.txt");
    json_t *diffs = loaded(*state, "[{'source':'git_diff', 'base':'HEAD~1', 'head':'HEAD'},"
                                   " {'source':'git_diff', 'base':'HEAD~1'}]");
    assert_contains(js_str(diffs, "0.text"), "-one\n+two\n");
    assert_string_equal(js_str(diffs, "0.label"), "git diff HEAD~1..HEAD");
    assert_contains(js_str(diffs, "1.text"), "-one\n+three\n");
}

static void each_line_of_a_diff_has_its_own_encoding(void **state)
{
    shell(*state, REPOSITORY "printf '\\200 caf\\351\\r\\nnaïve déjà vu\\n' > a.txt");
    assert_contains(js_str(loaded(*state, "[{'source':'git_diff', 'base':'HEAD'}]"), "0.text"),
                    "+€ café\n+naïve déjà vu\n");
}

static void a_diff_that_cannot_be_made_says_why(void **state)
{
    assert_refused(*state, "[{'source':'git_diff', 'base':'HEAD'}]", "not a folder in a git");
    shell(*state, REPOSITORY "touch -t 200101010000 a.txt");
    assert_refused(*state, "[{'source':'git_diff', 'base':'HEAD'}]", "is empty");
    const char *const names[] = {"gone", "--output=x", "^HEAD", "HEAD..HEAD", "HEAD:", "HEAD@{9}"};
    for (size_t i = 0; i < COUNT(names); i++)
        assert_refused(*state,
                       arena_printf(*state, "[{'source':'git_diff', 'base':'%s'}]", names[i]),
                       "is not a commit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(a_file_is_decoded_and_described),
        project_test(labels_are_short_single_lines_and_unique),
        project_test(one_bad_attachment_fails_them_all),
        project_test(a_diff_goes_to_a_commit_or_the_working_tree),
        project_test(each_line_of_a_diff_has_its_own_encoding),
        project_test(a_diff_that_cannot_be_made_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
