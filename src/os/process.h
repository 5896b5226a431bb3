/*
 * Child processes. A child gets only what its `struct process_spec` says: no shell reads its
 * arguments, and it inherits no variable, descriptor, signal handling or signal mask. It leads a
 * process group of its own, which ends with it.
 */
#ifndef OS_PROCESS_H
#define OS_PROCESS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/arena.h"
#include "base/buf.h"
#include "base/error.h"

#define PROCESS_DEFAULT_PATH "/usr/bin:/bin"

struct process_spec {
    const char *const *argv; /* NULL-ended; argv[0] goes through process_find() */
    const char *const *env;  /* NULL-ended "NAME=value" entries; NULL for none */
    const char *cwd;         /* NULL for ours */
};

/* The pipes are the read ends of its standard output and error. */
struct process {
    pid_t pid;
    int output;
    int errors;
};

/*
 * The absolute path of a program, or NULL. A name without a slash is looked for on our PATH,
 * skipping relative entries, through which a project's own files could be run by surprise.
 */
const char *process_find(struct arena *arena, const char *name);

/*
 * A pipe whose ends close on exec, and stay clear of 0 to 3 even where those are closed. Returns 0
 * or an errno value.
 */
int process_pipe(int ends[2]);

/* Closes a descriptor unless it is -1, and sets it to that. */
void process_close(int *fd);

/* Reads once from a pipe that is ready, keeping at most `limit` bytes in all. Its end closes it. */
void process_take(int *fd, struct buf *into, size_t limit);

#define PROCESS_EXTRA_FD 3

/* Ends of a process_pipe(), or -1. They stay the caller's to close. */
struct process_loan {
    int input; /* becomes the child's standard input, which is otherwise /dev/null */
    int extra; /* becomes its PROCESS_EXTRA_FD */
};

/* On success, the caller must call process_finish(). */
int process_start_with(struct process *process, const struct process_spec *spec,
                       struct process_loan loan, struct error *err);

/* Starts a program that is not ours to end. Its output is dropped, and it may outlive us. */
int process_launch(const struct process_spec *spec, struct error *err);

/* Never waits. */
bool process_has_exited(const struct process *process);

/*
 * Kills whatever is left of its group, closes the pipes, and returns its exit code, or 128 plus the
 * signal that ended it. That is -1 if the program that we are a guest in has reaped it first.
 */
int process_finish(struct process *process);

/* A status from waitpid() as such a code. */
int process_code(int status);

enum process_end {
    PROCESS_EXITED,
    PROCESS_TIMED_OUT,
    PROCESS_TOO_MUCH_OUTPUT,
};

/* The arena owns the texts. They end in a NUL, and need not be UTF-8. */
struct process_result {
    enum process_end end;
    int code; /* from process_finish() */
    const char *output;
    size_t output_length;
    const char *errors; /* only the first few KiB */
};

/* Runs a command to its end, or kills it at either limit. Fails only if it cannot start. */
const struct process_result *process_run(struct arena *arena, const struct process_spec *spec,
                                         size_t output_limit, int64_t timeout_ms,
                                         struct error *err);

/* The same with `input` on its standard input: a text of at most 512 bytes, or NULL. */
const struct process_result *process_run_with(struct arena *arena, const struct process_spec *spec,
                                              const char *input, size_t output_limit,
                                              int64_t timeout_ms, struct error *err);

#endif
