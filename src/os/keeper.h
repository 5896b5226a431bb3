/*
 * A keeper is a second consult process that stands between us and a child that we do not trust to
 * end. It holds one end of a pipe from us, its lifeline. When that closes, because we are done or
 * dead, or when the child exits, it kills all that the child has started, and exits with its code.
 */
#ifndef OS_KEEPER_H
#define OS_KEEPER_H

#include "os/lock.h"
#include "os/process.h"

/* Set for everything under a keeper, to the keeper's process id. */
#define KEEPER_VARIABLE "CONSULT_ADVISOR"

/* What a keeper is called in the list of processes, and the argument that starts one. */
#define KEEPER_NAME "consult-keeper"
#define KEEPER_ARGUMENT "--keeper"

struct kept {
    struct process keeper; /* its pipes are the child's, and close only once the tree has ended */
    int input;             /* the child's standard input: writing never blocks or raises SIGPIPE */
    int input_held;        /* the other end, kept open to that purpose */
    int lifeline;
};

/* Starts `spec` under a keeper. On success, the caller must call keeper_finish(). */
int keeper_start(struct kept *kept, const struct process_spec *spec, struct error *err);

/* Ends the tree if it is still there, and returns the child's code, as process_finish() does. */
int keeper_finish(struct kept *kept);

/*
 * To be called first in main(). If this process was started as a keeper, it does that job and never
 * returns. A program that does not call this has os/companion.h find its keeper.
 */
void keeper_enter(int argc, char **argv);

/*
 * Starts the keeper's program with these NULL-ended arguments, our environment and our folder. It
 * is no child of ours, is in a session of its own and holds none of our pipes, so it outlives us
 * however we end. On success it has taken over the lock, and `*lock` is NULL.
 */
int keeper_detach(const char *const *args, struct lock **lock, struct error *err);

/* What that process must do first, while it has one thread. False if it was not started so. */
bool keeper_become_detached(void);

/* For a detached keeper: kills its children, among them those that a killed keeper left to it. */
void keeper_kill_orphans(void);

/* The same until none is left. It reaps them, so call keeper_finish() first. */
void keeper_end_tree(void);

/* Kills every process, but for keepers, that was started with this "NAME=value". */
void keeper_kill_marked(const char *mark);

/* Whether a keeper is among this process's ancestors. */
bool keeper_is_above(void);

/* Whether another process is a keeper, or has one among its ancestors. */
bool keeper_is_over(pid_t pid);

#endif
