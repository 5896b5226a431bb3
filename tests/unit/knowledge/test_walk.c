#include "knowledge/walk.h"

#include "base/str.h"
#include "context/project.h"

static const char tree[] =
    "mkdir -p docs/deep/er out node_modules/x;"
    "for f in a.md a.log keep.log top.txt docs/top.txt docs/b.log docs/draft.md docs/out "
    "  docs/deep/er/c.tmp out/d.md node_modules/x/e.js .env id_rsa yarn.lock ../secret.md; "
    "do echo text > $f; done;"
    "printf '\\211PNG\\0' > logo; : > empty.py; mkfifo pipe; ln -s ../secret.md link.md; ln -s .. "
    "up;"
    "printf '# note\\r\\n*.log\\r\\n!keep.log\\r\\n/top.txt\\r\\nout/\\r\\ndocs/**/*.tmp\\r\\n' "
    "  > .gitignore;"
    "echo 'draft.*' > docs/.gitignore";

static const char *walked(struct arena *arena, const char *folder)
{
    struct error err;
    const char **paths = walk_folder(arena, roots_load(arena, NULL, "/no/home"), folder, &err);
    if (!paths)
        return arena_strdup(arena, err.message);
    const char *here = arena_printf(arena, "%s/", path_real(arena, "."));
    return str_replace(arena, str_join(arena, paths, " "), here, "");
}

static void the_same_is_skipped_with_and_without_git(void **state)
{
    const char *wanted = "a.md docs/out docs/top.txt keep.log";
    shell(*state, tree);
    assert_string_equal(walked(*state, "."), wanted);
    shell(*state, "git init -q");
    assert_string_equal(walked(*state, "."), wanted);
    assert_string_equal(walked(*state, "docs"), "docs/out docs/top.txt");
    shell(*state, "rm .git/HEAD");
    assert_string_equal(walked(*state, "docs"), "docs/out docs/top.txt");
}

static void git_is_asked_but_runs_nothing(void **state)
{
    shell(*state, "git init -q; git init -q inner; mkdir moved;"
                  "for f in a b c gone .env inner/d moved/e; do echo text > $f; done;"
                  "git add b gone .env moved; rm gone; mv moved ..; ln -s ../moved moved;"
                  "printf 'a\\nb\\n' > .git/info/exclude;"
                  "git config core.fsmonitor \"touch $HOME/ran\"");
    assert_string_equal(walked(*state, "."), "b c inner/d");
    shell(*state, "test ! -e ../ran");
}

static void only_a_trusted_folder_is_walked(void **state)
{
    shell(*state, "touch file");
    assert_contains(walked(*state, ".."), "trusted roots");
    assert_contains(walked(*state, "file"), "is not a folder");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(the_same_is_skipped_with_and_without_git),
        project_test(git_is_asked_but_runs_nothing),
        project_test(only_a_trusted_folder_is_walked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
