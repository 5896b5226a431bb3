#include "os/keeper.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/str.h"
#include "os/path.h"
#include "unit.h"

#define ASK_IF_KEPT "--is-kept"

static const char *own_path;

static struct kept shell(struct arena *arena, const char *script)
{
    struct error err;
    struct kept kept;
    const char *argv[] = {"/bin/sh", "-c", script, path_real(arena, own_path), NULL};
    struct process_spec spec = {.argv = argv, .env = (const char *[]){"PATH=/usr/bin:/bin", NULL}};
    assert_int_equal(keeper_start(&kept, &spec, &err), 0);
    return kept;
}

static const char *read_to_end(struct arena *arena, int *fd)
{
    struct buf text = {0};
    while (*fd >= 0)
        process_take(fd, &text, KIB);
    return buf_finish(&text, arena);
}

static void passes_on_the_streams_and_the_code(void **state)
{
    struct kept kept = shell(*state, "cat; echo oops >&2; exit 3");
    assert_int_equal(write(kept.input, "hello", 5), 5);
    process_close(&kept.input);
    assert_string_equal(read_to_end(*state, &kept.keeper.output), "hello");
    assert_string_equal(read_to_end(*state, &kept.keeper.errors), "oops\n");
    assert_int_equal(keeper_finish(&kept), 3);
}

static void writing_to_a_dead_child_raises_no_signal(void **state)
{
    struct kept kept = shell(*state, "exit 0");
    read_to_end(*state, &kept.keeper.output);
    while (write(kept.input, own_path, strlen(own_path)) > 0)
        continue;
    assert_int_equal(errno, EAGAIN);
    assert_int_equal(keeper_finish(&kept), 0);
}

static void a_keeper_that_is_told_to_stop_takes_the_tree_with_it(void **state)
{
    struct kept kept = shell(*state, "trap '' TERM; sleep 600 & echo $!; wait");
    struct buf line = {0};
    process_take(&kept.keeper.output, &line, KIB);
    pid_t grandchild = (pid_t)strtol(buf_finish(&line, *state), NULL, 10);
    assert_true(grandchild > 1 && kill(grandchild, 0) == 0);

    kill(kept.keeper.pid, SIGTERM);
    read_to_end(*state, &kept.keeper.output); /* which the grandchild holds open while it lives */
    assert_int_equal(keeper_finish(&kept), 128 + SIGKILL);
}

static void is_found_above_a_child_with_no_environment(void **state)
{
    assert_false(keeper_is_above());
    struct kept kept = shell(*state, "env -i \"$0\" " ASK_IF_KEPT "; echo $?");
    assert_string_equal(read_to_end(*state, &kept.keeper.output), "42\n");
    keeper_finish(&kept);
}

int main(int argc, char **argv)
{
    keeper_enter(argc, argv);
    if (str_eq(argv[1], ASK_IF_KEPT))
        return keeper_is_above() ? 42 : 0;
    own_path = argv[0];
    const struct CMUnitTest tests[] = {
        arena_test(passes_on_the_streams_and_the_code),
        arena_test(writing_to_a_dead_child_raises_no_signal),
        arena_test(a_keeper_that_is_told_to_stop_takes_the_tree_with_it),
        arena_test(is_found_above_a_child_with_no_environment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
