#include "os/process.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/env.h"
#include "unit.h"

#define PATIENCE_MS 30000

static const struct process_result *shell(struct arena *arena, const char *script, size_t limit,
                                          int64_t timeout_ms)
{
    struct error err;
    struct process_spec spec = {(const char *[]){"/bin/sh", "-c", script, NULL},
                                (const char *[]){"PATH=/usr/bin:/bin", "GIVEN=yes", NULL}, "/"};
    const struct process_result *result = process_run(arena, &spec, limit, timeout_ms, &err);
    assert_non_null(result);
    return result;
}

static void captures_both_streams_and_the_code(void **state)
{
    const struct process_result *result =
        shell(*state, "printf 'a\\0b'; echo oops >&2; cat; exit 3", KIB, PATIENCE_MS);
    assert_int_equal(result->end, PROCESS_EXITED);
    assert_int_equal(result->code, 3);
    assert_int_equal(result->output_length, 3);
    assert_memory_equal(result->output, "a\0b", 3);
    assert_string_equal(result->errors, "oops\n");
}

static void arguments_meet_no_shell(void **state)
{
    struct error err;
    struct process_spec spec = {.argv = (const char *[]){"echo", "$(id); `id` *", NULL}};
    assert_string_equal(process_run(*state, &spec, KIB, PATIENCE_MS, &err)->output,
                        "$(id); `id` *\n");
}

static void gets_only_its_own_variables_and_folder(void **state)
{
    setenv("OURS", "leaked", 1);
    assert_string_equal(shell(*state, "echo $GIVEN$OURS; pwd", KIB, PATIENCE_MS)->output,
                        "yes\n/\n");
}

static void inherits_no_descriptor(void **state)
{
    assert_int_equal(dup2(STDERR_FILENO, 9), 9);
    const struct process_result *result = shell(*state, "true >&9", KIB, PATIENCE_MS);
    close(9);
    assert_int_not_equal(result->code, 0);
}

static void inherits_no_signal_handling(void **state)
{
    sigset_t blocked, before;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    sigprocmask(SIG_BLOCK, &blocked, &before);
    signal(SIGUSR2, SIG_IGN);
    assert_int_equal(shell(*state, "kill -USR1 $$", KIB, PATIENCE_MS)->code, 128 + SIGUSR1);
    assert_int_equal(shell(*state, "kill -USR2 $$", KIB, PATIENCE_MS)->code, 128 + SIGUSR2);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

static void is_killed_at_either_limit(void **state)
{
    const struct process_result *flood = shell(*state, "yes", 100, PATIENCE_MS);
    assert_int_equal(flood->end, PROCESS_TOO_MUCH_OUTPUT);
    assert_int_equal(flood->output_length, 100);
    assert_int_equal(shell(*state, "printf abc", 3, PATIENCE_MS)->end, PROCESS_EXITED);
    assert_int_equal(shell(*state, "sleep 600", KIB, 50)->end, PROCESS_TIMED_OUT);
    assert_int_equal(shell(*state, "exec >&- 2>&-; sleep 600", KIB, 50)->end, PROCESS_TIMED_OUT);
}

static void a_grandchild_does_not_hold_up_the_result(void **state)
{
    const struct process_result *result = shell(*state, "sleep 600 & echo hi", KIB, PATIENCE_MS);
    assert_int_equal(result->end, PROCESS_EXITED);
    assert_string_equal(result->output, "hi\n");
}

static void its_whole_group_ends_with_it(void **state)
{
    (void)state;
    struct error err;
    struct process process;
    struct process_spec spec = {.argv =
                                    (const char *[]){"sh", "-c", "sleep 600 & echo; wait", NULL}};
    assert_int_equal(process_start_with(&process, &spec, (struct process_loan){-1, -1}, &err), 0);
    assert_int_equal(getpgid(process.pid), process.pid);
    char byte;
    assert_int_equal(read(process.output, &byte, 1), 1);
    assert_false(process_has_exited(&process));

    struct pollfd held = {dup(process.output), POLLIN, 0};
    assert_int_equal(process_finish(&process), 128 + SIGKILL);
    assert_int_equal(poll(&held, 1, PATIENCE_MS), 1);
    assert_int_equal(read(held.fd, &byte, 1), 0);
    close(held.fd);
}

static void other_children_are_left_for_their_owner(void **state)
{
    pid_t other = fork();
    if (other == 0)
        _exit(7);
    shell(*state, "sleep 0.1", KIB, PATIENCE_MS);
    int status;
    assert_int_equal(waitpid(other, &status, 0), other);
    assert_int_equal(WEXITSTATUS(status), 7);
}

static void failures_to_start_name_the_cause(void **state)
{
    struct error err;
    struct process_spec missing = {.argv = (const char *[]){"no-such-program", NULL}};
    assert_null(process_run(*state, &missing, KIB, PATIENCE_MS, &err));
    assert_contains(err.message, "no-such-program was not found");
    struct process_spec lost = {.argv = (const char *[]){"sh", NULL}, .cwd = "/no/such/folder"};
    assert_null(process_run(*state, &lost, KIB, PATIENCE_MS, &err));
    assert_contains(err.message, "/no/such/folder");
}

static void relative_path_entries_are_skipped(void **state)
{
    const char *before = arena_strdup(*state, env_get("PATH"));
    assert_int_equal(chdir("/bin"), 0);
    setenv("PATH", ".::../bin", 1);
    assert_null(process_find(*state, "sh"));
    setenv("PATH", ".:/bin", 1);
    assert_string_equal(process_find(*state, "sh"), "/bin/sh");
    setenv("PATH", before ? before : "", 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(captures_both_streams_and_the_code),
        arena_test(arguments_meet_no_shell),
        arena_test(gets_only_its_own_variables_and_folder),
        arena_test(inherits_no_descriptor),
        arena_test(inherits_no_signal_handling),
        arena_test(is_killed_at_either_limit),
        arena_test(a_grandchild_does_not_hold_up_the_result),
        arena_test(its_whole_group_ends_with_it),
        arena_test(other_children_are_left_for_their_owner),
        arena_test(failures_to_start_name_the_cause),
        arena_test(relative_path_entries_are_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
