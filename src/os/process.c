#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/str.h"
#include "os/clock.h"
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"
#include "os/system.h"
#include "os/thread.h"

#define ERRORS_LIMIT (8 * KIB)

/* How often to look for an exit, which no descriptor reports on every system. */
#define EXIT_CHECK_MS 50

static bool is_program(const char *path)
{
    return access(path, X_OK) == 0 && !file_is_folder(path);
}

const char *process_find(struct arena *arena, const char *name)
{
    if (strchr(name, '/')) {
        const char *path = path_absolute(arena, NULL, name);
        return is_program(path) ? path : NULL;
    }
    const char *folders = env_get("PATH");
    for (const char **folder = str_split(arena, folders ? folders : PROCESS_DEFAULT_PATH, ':');
         *folder; folder++) {
        const char *path = path_join(arena, *folder, name);
        if (*path == '/' && is_program(path))
            return path;
    }
    return NULL;
}

void process_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

int process_pipe(int ends[2])
{
    int first[2];
    if (pipe(first) < 0)
        return errno;
    int fault = 0;
    for (size_t i = 0; i < 2; i++) {
        ends[i] = fcntl(first[i], F_DUPFD_CLOEXEC, PROCESS_EXTRA_FD + 1);
        fault = ends[i] < 0 ? errno : fault;
        close(first[i]);
    }
    return fault;
}

static void init_attributes(posix_spawnattr_t *attributes)
{
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_init(attributes);
    posix_spawnattr_setsigdefault(attributes, &all);
    posix_spawnattr_setsigmask(attributes, &none);
    posix_spawnattr_setpgroup(attributes, 0);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK |
                                             POSIX_SPAWN_SETPGROUP | system_spawn_flags);
}

/* Returns 0 or an errno value. */
static int spawn(pid_t *pid, const char *program, const struct process_spec *spec,
                 struct process_loan loan, int output, int errors)
{
    posix_spawnattr_t attributes;
    init_attributes(&attributes);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (loan.input >= 0)
        posix_spawn_file_actions_adddup2(&actions, loan.input, STDIN_FILENO);
    else
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    if (loan.extra >= 0)
        posix_spawn_file_actions_adddup2(&actions, loan.extra, PROCESS_EXTRA_FD);
    if (spec->cwd)
        system_spawn_in(&actions, spec->cwd);
    /* Libraries, and the program that consult may be a guest in, leave descriptors open on exec. */
    system_spawn_close_from(&actions, loan.extra >= 0 ? PROCESS_EXTRA_FD + 1 : PROCESS_EXTRA_FD);

    static const char *const no_variables[] = {NULL};
    int fault = posix_spawn(pid, program, &actions, &attributes, (char *const *)spec->argv,
                            (char *const *)(spec->env ? spec->env : no_variables));
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return fault;
}

static int start_program(struct process *process, const char *program,
                         const struct process_spec *spec, struct process_loan loan,
                         struct error *err)
{
    int output[2] = {-1, -1}, errors[2] = {-1, -1};
    int fault = process_pipe(output);
    if (!fault)
        fault = process_pipe(errors);
    if (!fault)
        fault = spawn(&process->pid, program, spec, loan, output[1], errors[1]);
    process_close(&output[1]);
    process_close(&errors[1]);
    if (fault) {
        process_close(&output[0]);
        process_close(&errors[0]);
        return fail_with(err, ERROR_INTERNAL,
                         "Cannot start %s in %s: %s. Check that it runs there.", program,
                         spec->cwd ? spec->cwd : "the working directory", strerror(fault));
    }
    process->output = output[0];
    process->errors = errors[0];
    return 0;
}

/* The system then reaps each child at once: its code is lost, and its id may go to a stranger. */
static bool host_ignores_children(void)
{
    struct sigaction action;
    return sigaction(SIGCHLD, NULL, &action) == 0 &&
           (action.sa_handler == SIG_IGN || action.sa_flags & SA_NOCLDWAIT);
}

int process_start_with(struct process *process, const struct process_spec *spec,
                       struct process_loan loan, struct error *err)
{
    if (host_ignores_children())
        return fail_with(err, ERROR_INTERNAL,
                         "Cannot run %s from a program that ignores SIGCHLD. Set that signal back "
                         "to SIG_DFL.",
                         spec->argv[0]);
    struct arena *arena = arena_new();
    const char *program = process_find(arena, spec->argv[0]);
    int status = program ? start_program(process, program, spec, loan, err)
                         : fail_with(err, ERROR_INVALID_INPUT,
                                     "The program %s was not found. Install it, or add its folder "
                                     "to PATH.",
                                     spec->argv[0]);
    arena_free(arena);
    return status;
}

static void *reap(void *pid)
{
    waitpid(*(pid_t *)pid, NULL, 0);
    free(pid);
    return NULL;
}

int process_launch(const struct process_spec *spec, struct error *err)
{
    struct arena *arena = arena_new();
    const char *program = process_find(arena, spec->argv[0]);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    pid_t *pid = xalloc(sizeof *pid);
    int fault = program ? spawn(pid, program, spec, (struct process_loan){-1, -1}, nowhere, nowhere)
                        : ENOENT;
    process_close(&nowhere);
    arena_free(arena);
    if (fault) {
        free(pid);
        return fail_with(err, ERROR_INTERNAL, "Cannot start %s: %s. Check that it runs.",
                         spec->argv[0], strerror(fault));
    }
    pthread_detach(thread_start(reap, pid));
    return 0;
}

bool process_has_exited(const struct process *process)
{
    /* It is left unreaped, so that its group's id cannot go to a stranger before the kill. */
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0 ||
           info.si_pid != 0;
}

int process_finish(struct process *process)
{
    kill(-process->pid, SIGKILL);
    process_close(&process->output);
    process_close(&process->errors);
    int status;
    while (waitpid(process->pid, &status, 0) < 0)
        if (errno != EINTR)
            return -1;
    return process_code(status);
}

int process_code(int status)
{
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void process_take(int *fd, struct buf *into, size_t limit)
{
    char chunk[16 * KIB];
    ssize_t got = read(*fd, chunk, sizeof chunk);
    if (got > 0)
        buf_add(into, chunk, MIN((size_t)got, limit - into->length));
    else if (got == 0 || errno != EINTR)
        process_close(fd);
}

static enum process_end collect(struct process *process, struct buf *output, struct buf *errors,
                                size_t limit, int64_t deadline)
{
    while (clock_steady_ms() < deadline) {
        /* A grandchild may hold the pipes open, so after the exit only what is there is read. */
        bool exited = process_has_exited(process);
        bool closed = process->output < 0 && process->errors < 0;
        struct pollfd pipes[] = {{process->output, POLLIN, 0}, {process->errors, POLLIN, 0}};
        if (poll(pipes, COUNT(pipes), exited ? 0 : closed ? 1 : EXIT_CHECK_MS) == 0 && exited)
            return PROCESS_EXITED;
        if (pipes[0].revents)
            process_take(&process->output, output, limit + 1);
        if (pipes[1].revents)
            process_take(&process->errors, errors, ERRORS_LIMIT);
        if (output->length > limit) {
            buf_truncate(output, limit);
            return PROCESS_TOO_MUCH_OUTPUT;
        }
    }
    return PROCESS_TIMED_OUT;
}

static int start_fed(struct process *process, const struct process_spec *spec, const char *input,
                     struct error *err)
{
    /* So little fits in any pipe, so it is written whole before the child starts. */
    int ends[2] = {-1, -1};
    int fault = input ? process_pipe(ends) : 0;
    if (input && !fault && file_write_fd(ends[1], input, strlen(input)) < 0)
        fault = errno;
    process_close(&ends[1]);
    int status = fault ? fail_with(err, ERROR_INTERNAL, "Cannot make a pipe for %s: %s. Try again.",
                                   spec->argv[0], strerror(fault))
                       : process_start_with(process, spec, (struct process_loan){ends[0], -1}, err);
    process_close(&ends[0]);
    return status;
}

const struct process_result *process_run(struct arena *arena, const struct process_spec *spec,
                                         size_t output_limit, int64_t timeout_ms, struct error *err)
{
    return process_run_with(arena, spec, NULL, output_limit, timeout_ms, err);
}

const struct process_result *process_run_with(struct arena *arena, const struct process_spec *spec,
                                              const char *input, size_t output_limit,
                                              int64_t timeout_ms, struct error *err)
{
    struct process process;
    if (start_fed(&process, spec, input, err) < 0)
        return NULL;
    struct buf output = {0}, errors = {0};
    struct process_result *result = arena_alloc(arena, sizeof *result);
    result->end = collect(&process, &output, &errors, output_limit, clock_steady_ms() + timeout_ms);
    result->code = process_finish(&process);
    result->output_length = output.length;
    result->output = buf_finish(&output, arena);
    result->errors = buf_finish(&errors, arena);
    return result;
}
