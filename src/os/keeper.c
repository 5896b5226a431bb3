#include "os/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include "base/list.h"
#include "base/str.h"
#include "os/ancestry.h"
#include "os/clock.h"
#include "os/companion.h"
#include "os/env.h"

/* A keeper needs a few milliseconds. One that has been stopped is not waited for. */
#define FINISH_PATIENCE_MS 2000
#define COMPLAINT_LIMIT 300
#define MOST_ANCESTORS 256
#define CANNOT_RUN 127

/* What follows runs in the keeper, a process of its own: it may handle signals, reap and exit. */

static int wake_ends[2];
static volatile sig_atomic_t told_to_stop;

static void wake(int number)
{
    int saved = errno;
    if (number != SIGCHLD)
        told_to_stop = 1;
    ssize_t written = write(wake_ends[1], "", 1);
    (void)written; /* a full pipe wakes it just as well */
    errno = saved;
}

static void catch_signals(void)
{
    static const int numbers[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    if (process_pipe(wake_ends))
        _exit(CANNOT_RUN);
    fcntl(wake_ends[1], F_SETFL, O_NONBLOCK);
    struct sigaction action = {.sa_handler = wake, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT(numbers); i++)
        sigaction(numbers[i], &action, NULL);
}

/* A child that asked a question on the user's terminal would be stopped, and wait for ever. */
static void leave_terminal(void)
{
    int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
    if (terminal >= 0)
        ioctl(terminal, TIOCNOTTY);
    process_close(&terminal);
}

static const char **prepend(struct arena *arena, const char *first, const char *const *rest)
{
    return list_join(arena, (const char *[]){first, NULL}, rest);
}

static pid_t start_child(struct arena *arena, char **argv)
{
    const char *mark = arena_printf(arena, KEEPER_VARIABLE "=%ld", (long)getpid());
    const char **env = prepend(arena, mark, env_all());
    pid_t child = fork();
    if (child == 0)
        execve(argv[0], argv, (char *const *)env);
    if (child > 0)
        return child;
    dprintf(STDERR_FILENO, "Cannot start %s: %s.\n", argv[0], strerror(errno));
    _exit(CANNOT_RUN);
}

/* The child's code, or that of a killed one if we were told to stop first. */
static int watch(pid_t child)
{
    struct pollfd ends[] = {{PROCESS_EXTRA_FD, POLLIN, 0}, {wake_ends[0], POLLIN, 0}};
    while (!told_to_stop && !ends[0].revents) {
        int status;
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
            if (ended == child)
                return process_code(status);
        char drained[64];
        if (poll(ends, COUNT(ends), -1) > 0 && ends[1].revents &&
            read(wake_ends[0], drained, sizeof drained) < 0)
            break;
    }
    return 128 + SIGKILL;
}

/* Each death hands the keeper that one's children, so it goes on until it has none. */
void keeper_end_tree(void)
{
    while (ancestry_kill_descendants() > 0) {
        waitpid(-1, NULL, 0);
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
    }
}

void keeper_enter(int argc, char **argv)
{
    companion_declare_self();
    if (argc < 3 || !str_eq(argv[1], KEEPER_ARGUMENT) ||
        fcntl(PROCESS_EXTRA_FD, F_SETFD, FD_CLOEXEC) < 0)
        return;
    ancestry_become_keeper();
    catch_signals();
    leave_terminal();
    int code = watch(start_child(arena_new(), argv + 2));
    keeper_end_tree();
    _exit(code);
}

bool keeper_become_detached(void)
{
    if (fcntl(PROCESS_EXTRA_FD, F_SETFD, FD_CLOEXEC) < 0)
        return false;
    pid_t child = fork();
    if (child != 0)
        _exit(child < 0 ? CANNOT_RUN : 0);
    setsid();
    ancestry_become_keeper();

    /* The end of these pipes tells the starter that we are out of the group that it will kill. */
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0 || dup2(nowhere, STDOUT_FILENO) < 0 || dup2(nowhere, STDERR_FILENO) < 0)
        _exit(CANNOT_RUN);
    close(nowhere);
    return true;
}

void keeper_kill_orphans(void)
{
    ancestry_kill_descendants();
}

/* What follows runs in the process that wants a child kept. */

static const char *keepers_program(struct arena *arena)
{
    const char *program = companion_is_self() ? ancestry_own_program(arena) : companion_path(arena);
    return program ? program : "consult"; /* so that the failure names it */
}

static int start_keeper(struct kept *kept, const struct process_spec *spec, int lifeline,
                        struct error *err)
{
    struct arena *arena = arena_new();
    const char *program = keepers_program(arena);
    struct process_spec keeper = {
        .argv = prepend(arena, program, prepend(arena, KEEPER_ARGUMENT, spec->argv)),
        .env = spec->env,
        .cwd = spec->cwd,
    };
    struct process_loan loan = {.input = kept->input_held, .extra = lifeline};
    int status = process_start_with(&kept->keeper, &keeper, loan, err);
    arena_free(arena);
    return status;
}

static void close_ends(struct kept *kept)
{
    process_close(&kept->lifeline);
    process_close(&kept->input);
    process_close(&kept->input_held);
}

int keeper_start(struct kept *kept, const struct process_spec *spec, struct error *err)
{
    int input[2] = {-1, -1}, lifeline[2] = {-1, -1};
    int fault = process_pipe(input);
    if (!fault)
        fault = process_pipe(lifeline);
    *kept = (struct kept){.input = input[1], .input_held = input[0], .lifeline = lifeline[1]};
    int status = fault ? fail_with(err, ERROR_INTERNAL, "Cannot start %s: %s. Ask fewer at once.",
                                   spec->argv[0], strerror(fault))
                       : start_keeper(kept, spec, lifeline[0], err);
    process_close(&lifeline[0]);
    if (status < 0)
        close_ends(kept);
    else
        fcntl(kept->input, F_SETFL, O_NONBLOCK);
    return status;
}

int keeper_finish(struct kept *kept)
{
    /* Its input stays open until it is dead, or it would take half a prompt for the whole. */
    process_close(&kept->lifeline);
    kill(kept->keeper.pid, SIGTERM); /* a host that has forked has a second copy of the lifeline */
    int64_t deadline = clock_steady_ms() + FINISH_PATIENCE_MS;
    while (!process_has_exited(&kept->keeper) && clock_steady_ms() < deadline)
        clock_sleep_ms(1);
    int code = process_finish(&kept->keeper);
    close_ends(kept);
    return code;
}

static int await_detachment(struct process *starter, struct error *err)
{
    struct buf complaint = {0};
    while (starter->errors >= 0)
        process_take(&starter->errors, &complaint, COMPLAINT_LIMIT);
    int code = process_finish(starter);
    if (code > 0)
        error_set(err, ERROR_INTERNAL,
                  "A keeper ended with code %d as it started (%s). Check that the consult on PATH "
                  "is up to date.",
                  code, complaint.length ? complaint.data : "it gave no reason");
    buf_release(&complaint);
    return code > 0 ? -1 : 0;
}

int keeper_detach(const char *const *args, struct lock **lock, struct error *err)
{
    struct arena *arena = arena_new();
    struct process_spec spec = {prepend(arena, keepers_program(arena), args), env_all(), NULL};
    struct process_loan loan = {
        .input = -1,
        .extra = fcntl(lock_descriptor(*lock), F_DUPFD_CLOEXEC, PROCESS_EXTRA_FD + 1),
    };
    struct process starter;
    int status = process_start_with(&starter, &spec, loan, err);
    process_close(&loan.extra);
    arena_free(arena);
    if (status < 0 || await_detachment(&starter, err) < 0)
        return -1;
    lock_leave(*lock);
    *lock = NULL;
    return 0;
}

/* One may start another before it dies, so this goes on until a look finds none. */
void keeper_kill_marked(const char *mark)
{
    int64_t deadline = clock_steady_ms() + FINISH_PATIENCE_MS;
    while (ancestry_kill_marked(mark) > 0 && clock_steady_ms() < deadline)
        clock_sleep_ms(1);
}

bool keeper_is_above(void)
{
    return env_get(KEEPER_VARIABLE) || keeper_is_over(getppid());
}

bool keeper_is_over(pid_t pid)
{
    for (int depth = 0; depth < MOST_ANCESTORS && pid > 1; depth++)
        if (ancestry_is_keeper(pid, &pid))
            return true;
    return false;
}
