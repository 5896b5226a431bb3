#include "context/roots.h"

#include "base/str.h"
#include "project.h"

/* The roots' last names, with commas between. */
static const char *loaded(struct arena *arena, const char *setting)
{
    const char **folders = roots_load(arena, js_read(arena, setting), "/no/home")->folders;
    for (const char **folder = folders; *folder; folder++)
        *folder = path_name(*folder);
    return str_join(arena, folders, ",");
}

/* The error, with the path taken out. */
static const char *refusal(struct arena *arena, const char *path)
{
    struct error err;
    assert_null(roots_resolve(arena, roots_load(arena, NULL, "/no/home"), path, &err));
    return str_replace(arena, err.message, path, "PATH");
}

static void the_variable_beats_the_setting_beats_the_folder(void **state)
{
    shell(*state, "mkdir ../a ../b; ln -s b ../link");
    assert_string_equal(loaded(*state, NULL), "project");
    assert_string_equal(loaded(*state, "[]"), "project");
    assert_string_equal(loaded(*state, "[\"~/a\", \"\", \"~/gone\"]"), "a");
    assert_string_equal(loaded(*state, "[\"~/gone\"]"), "");
    setenv("CONSULT_TRUSTED_REPO_ROOTS", "~/link::../a", 1);
    assert_string_equal(loaded(*state, "[\"~/a\"]"), "b,a");
}

static void home_and_the_top_are_not_trusted_by_default(void **state)
{
    assert_int_equal(chdir(".."), 0);
    assert_null(roots_load(*state, NULL, "/no/home")->folders[0]);
    assert_int_equal(chdir("/"), 0);
    assert_null(roots_load(*state, NULL, "/no/home")->folders[0]);
}

static void paths_that_end_inside_are_resolved(void **state)
{
    shell(*state, "mkdir sub ../links; touch file; ln -s ../file sub/link;"
                  "ln -s ../project ../links/way");
    const char *const ways[] = {"file",           "sub/link",        "sub/..//./file",
                                "~/project/file", "../project/file", "~/links/way/file"};
    struct error err;
    for (size_t i = 0; i < COUNT(ways); i++)
        assert_string_equal(
            roots_resolve(*state, roots_load(*state, NULL, "/no/home"), ways[i], &err),
            path_real(*state, "file"));
    assert_contains(refusal(*state, "sub/gone/file"), "does not exist");
}

static void refusals_do_not_tell_what_exists(void **state)
{
    shell(*state, "mkdir ../project2; touch file ../project2/secret; ln -s ../project2 out;"
                  "ln -s ../project2/secret live; ln -s ../project2/gone dead");
    const char *expected = refusal(*state, "../project2/secret");
    assert_contains(expected, "trusted roots");
    const char *const others[] = {"../project2/gone",
                                  "../project2/secret/x",
                                  "out/secret",
                                  "out/gone",
                                  "live",
                                  "dead",
                                  "../project2/../project/file",
                                  "../gone/../project/file"};
    for (size_t i = 0; i < COUNT(others); i++)
        assert_string_equal(refusal(*state, others[i]), expected);
}

static void no_roots_at_all_allow_any_path(void **state)
{
    struct error err;
    assert_string_equal(roots_resolve(*state, NULL, "..", &err), env_get("HOME"));
    assert_null(roots_resolve(*state, NULL, "../gone", &err));
    assert_contains(err.message, "does not exist");
}

static void consults_home_is_kept_back_even_before_it_is_made(void **state)
{
    shell(*state, "ln -s project ../alias");
    const struct roots *roots = roots_load(*state, NULL, "~/alias/state");
    shell(*state, "mkdir -p state/empty other");
    struct error err;
    assert_null(roots_resolve(*state, roots, "state", &err));
    assert_false(roots_hold_all_of(*state, roots, "."));
    assert_true(roots_hold_all_of(*state, roots, "other"));
    assert_true(roots_hold_all_of(*state, roots, "state/empty"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(the_variable_beats_the_setting_beats_the_folder),
        project_test(home_and_the_top_are_not_trusted_by_default),
        project_test(paths_that_end_inside_are_resolved),
        project_test(refusals_do_not_tell_what_exists),
        project_test(no_roots_at_all_allow_any_path),
        project_test(consults_home_is_kept_back_even_before_it_is_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
