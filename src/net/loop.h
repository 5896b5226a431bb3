/*
 * The one place where a run waits. A loop drives any number of HTTP transfers (net/http.h) and
 * watched pipes from a single thread, and their callbacks run inside loop_wait().
 */
#ifndef NET_LOOP_H
#define NET_LOOP_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

struct loop;

/*
 * Begins to load libcurl on another thread, for a caller that has other work to do before its first
 * transfer. Freeing the arena waits for that thread.
 */
void loop_warm_up(struct arena *arena);

struct loop *loop_new(void);

/* Every transfer must have been freed, and every watch removed. NULL is allowed. */
void loop_free(struct loop *loop);

/* Its owner may change `fd` and `due_ms` at any time. */
struct watch {
    int fd;         /* or -1 */
    bool writing;   /* wait for room, not for input */
    int64_t due_ms; /* a clock_steady_ms() from which it counts as ready in any case, or 0 */

    /* Also called when the other end has closed. It may add and remove watches. */
    void (*ready)(void *data);
    void *data;

    struct watch *next; /* the loop's own, like `fired` */
    bool fired;
};

/* The watch must stay where it is until it is removed. Removing one twice is harmless. */
void loop_watch(struct loop *loop, struct watch *watch);
void loop_unwatch(struct loop *loop, struct watch *watch);

/* Makes progress, and returns as soon as something has happened or the time is up. */
void loop_wait(struct loop *loop, int64_t timeout_ms);

#endif
