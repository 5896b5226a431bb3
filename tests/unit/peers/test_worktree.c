/* Worktrees, with the real git. Scripts play the user and the worker. */
#include "unit.h"

#include <stdlib.h>

#include "base/str.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "peers/worktree.h"

static struct arena *arena;
static const char *top, *repo, *inside, *note;
static struct worktree tree;
static struct error err;

/* What a script prints. In it, `commit` commits everything, and `$TRAP` must never be run. */
static const char *sh(const char *cwd, const char *script)
{
    const char *whole = arena_printf(
        arena, "commit() { git add -A; git -c user.name=u -c user.email=u@h commit -qm $1; }; %s",
        script);
    const char *argv[] = {"sh", "-ec", whole, NULL};
    const char *env[] = {arena_printf(arena, "HOME=%s", top),
                         arena_printf(arena, "TRAP=%s/trap", top), "PATH=" PROCESS_DEFAULT_PATH,
                         NULL};
    struct process_spec spec = {argv, env, cwd};
    const struct process_result *result = process_run(arena, &spec, MIB, 60000, &err);
    assert_non_null(result);
    if (result->code != 0)
        fail_msg("%s: %s", script, result->errors);
    return str_trim(arena, result->output);
}

static int setup(void **state)
{
    (void)state;
    arena = arena_new();
    top = path_real(arena, mkdtemp(arena_strdup(arena, "/tmp/consult-worktree-XXXXXX")));
    repo = path_join(arena, top, "repo");
    setenv("HOME", top, 1);
    unsetenv("XDG_CONFIG_HOME");
    sh(top, "printf '#!/bin/sh\\ntouch ~/sprung\\n' >trap; chmod +x trap; git init -qb main repo;"
            "cd repo; mkdir src; printf 'a\\nb\\n' >src/a; echo old >old; commit first");
    return 0;
}

static int teardown(void **state)
{
    (void)state;
    bool sprung = file_exists(path_join(arena, top, "sprung"));
    sh("/", "rm -rf \"$HOME\"");
    arena_free(arena);
    return sprung ? -1 : 0;
}

static int add(const char *cwd)
{
    return worktree_add(arena, path_join(arena, top, "home"), path_join(arena, top, cwd), "t1",
                        &tree, &inside, &note, &err);
}

static json_t *work(const char *script)
{
    sh(tree.path, script);
    json_t *summary = worktree_finish(arena, &tree, "Do the task", &err);
    if (!summary)
        fail_msg("%s", err.message);
    return summary;
}

static const char *history(void)
{
    return sh(repo, "git log --format=%s,%an consult/t1 | paste -sd' ' -");
}

static void assert_refused(const char *cwd, const char *why)
{
    assert_int_equal(add(cwd), -1);
    assert_contains(err.message, why);
    assert_string_equal(sh(repo, "git branch --list 'consult/*'; git worktree list | tail -n +2;"
                                 "ls ../home/worktrees 2>/dev/null || true"),
                        "");
}

static void commits_to_its_branch_alone(void **state)
{
    (void)state;
    assert_int_equal(add("repo/src"), 0);
    assert_null(note);
    assert_string_equal(inside, path_join(arena, tree.path, "src"));
    json_t *summary = work("printf 'a\\nc\\nd\\n' >src/a; rm old; printf '\\0' >bin");
    assert_string_equal(js_dump(arena, summary),
                        "{\"files\":[{\"path\":\"bin\",\"added\":0,\"removed\":0},"
                        "{\"path\":\"old\",\"added\":0,\"removed\":1},"
                        "{\"path\":\"src/a\",\"added\":2,\"removed\":1}],"
                        "\"files_changed\":3,\"added\":2,\"removed\":2}");
    assert_string_equal(history(), "Do the task,consult first,u");
    assert_string_equal(sh(repo, "git status -s; git rev-parse HEAD"), tree.base);
    assert_string_equal(sh(tree.path, "git status -s"), "");
}

static void makes_no_empty_commit(void **state)
{
    (void)state;
    assert_int_equal(add("repo"), 0);
    assert_int_equal(js_int(work(":"), "files_changed", -1), 0);
    assert_string_equal(history(), "first,u");
}

static void keeps_the_workers_commits_and_the_users_branches(void **state)
{
    (void)state;
    sh(repo, "git branch other; git config user.name me");
    assert_int_equal(add("repo"), 0);
    json_t *summary = work("echo 1 >one; commit own; git checkout -q other;"
                           "git checkout -q consult/t1 one; echo 2 >two");
    assert_int_equal(js_int(summary, "files_changed", -1), 2);
    assert_string_equal(history(), "Do the task,me own,u first,u");
    assert_string_equal(sh(repo, "git rev-parse other"), tree.base);
}

static void begins_at_a_linked_worktrees_head_in_a_new_folder(void **state)
{
    (void)state;
    sh(repo, "git worktree add -q ../linked; cd ../linked; echo x >x; commit second;"
             "mkdir -p new/deep; touch new/deep/file");
    assert_int_equal(add("linked/new/deep"), 0);
    assert_contains(note, "uncommitted");
    assert_string_equal(sh(inside, "ls; cat ../../x"), "x");
}

static void refuses_and_leaves_nothing(void **state)
{
    (void)state;
    sh(top, "mkdir plain; git init -q empty; cd repo; ln -s \"$HOME/plain\" out; commit link;"
            "rm out; mkdir -p out/side");
    assert_refused("plain", "not in a git repository");
    assert_refused("empty", "no commit");
    assert_refused("repo/out/side", "out is not a folder");
    assert_string_equal(sh(top, "ls plain"), "");
    sh(repo, "rm -f .git/objects/$(git rev-parse HEAD:old | sed 's|..|&/|')");
    assert_refused("repo", "git reset failed");
}

static void spares_a_branch_of_the_same_name(void **state)
{
    (void)state;
    sh(repo, "git branch consult/t1");
    assert_int_equal(add("repo"), -1);
    assert_string_equal(history(), "first,u");
}

static void runs_no_hook_filter_or_signer(void **state)
{
    (void)state;
    sh(repo, "echo '* filter=lfs diff=x' >.gitattributes; mkdir hooks; for h in post-checkout "
             "pre-commit post-index-change reference-transaction; do cp $TRAP hooks/$h; done;"
             "commit hooks; git config core.hooksPath hooks; git config commit.gpgSign true;"
             "git config filter.lfs.required true; for key in filter.lfs.clean filter.lfs.smudge "
             "diff.x.textconv core.fsmonitor gpg.program; do git config --global $key $TRAP; done");
    assert_int_equal(add("repo"), 0);
    assert_contains(note, "Git LFS");
    assert_int_equal(js_int(work("echo new >old"), "added", -1), 1);
}

static void distrusts_the_workers_repositories(void **state)
{
    (void)state;
    sh(repo, "git init -q lib/sub; (cd lib/sub; touch f; commit sub); commit gitlink");
    assert_int_equal(add("repo"), 0);
    json_t *summary =
        work("rm .git; cp -R ~/repo/lib/sub lib; git init -q .; git init -q made; echo 1 >made/f;"
             "for d in . made lib/sub; do echo '* filter=own' >$d/.git/info/attributes;"
             "git -C $d config filter.own.clean $TRAP; git -C $d config core.fsmonitor $TRAP; done;"
             "touch -t 200101010101 lib/sub/f; chmod 100 lib; ln -s ~/repo way");
    assert_int_equal(js_int(summary, "files_changed", -1), 2);
    assert_string_equal(sh(repo, "git show consult/t1:made/f"), "1");
    assert_string_equal(sh(tree.path, "git status -s; git branch --show-current"), "consult/t1");
}

static void never_writes_through_a_link_called_git(void **state)
{
    (void)state;
    assert_int_equal(add("repo"), 0);
    work("rm .git; ln -s ~/repo/old .git; echo 1 >one");
    assert_string_equal(sh(repo, "cat old"), "old");
    assert_string_equal(history(), "Do the task,consult first,u");
}

static void lists_odd_names_and_counts_the_rest(void **state)
{
    (void)state;
    assert_int_equal(add("repo"), 0);
    json_t *summary = work("echo >\"$(printf -- '-a\\t\"b\\nc')\"; i=0;"
                           "while [ $i -lt 2000 ]; do echo >f$i; i=$((i + 1)); done");
    assert_string_equal(js_str(summary, "files.0.path"), "-a\t\"b\nc");
    assert_int_equal(json_array_size(js_at(summary, "files")), WORKTREE_FILES_LISTED);
    assert_int_equal(js_int(summary, "files_changed", -1), 2001);
    assert_int_equal(js_int(summary, "added", -1), 2001);
}

static void says_when_the_worktree_has_gone(void **state)
{
    (void)state;
    assert_int_equal(add("repo"), 0);
    sh(top, "rm -rf home/worktrees/t1; ln -s ~/repo home/worktrees/t1");
    assert_null(worktree_finish(arena, &tree, "Do the task", &err));
    assert_contains(err.message, "moved or removed");
    assert_true(file_is_folder(path_join(arena, repo, ".git")));
}

#define git_test(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        git_test(commits_to_its_branch_alone),
        git_test(makes_no_empty_commit),
        git_test(keeps_the_workers_commits_and_the_users_branches),
        git_test(begins_at_a_linked_worktrees_head_in_a_new_folder),
        git_test(refuses_and_leaves_nothing),
        git_test(spares_a_branch_of_the_same_name),
        git_test(runs_no_hook_filter_or_signer),
        git_test(distrusts_the_workers_repositories),
        git_test(never_writes_through_a_link_called_git),
        git_test(lists_odd_names_and_counts_the_rest),
        git_test(says_when_the_worktree_has_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
