/*
 * The one place where a run waits. A loop drives any number of HTTP transfers (net/http.h) from a
 * single thread, and their callbacks run inside loop_wait().
 */
#ifndef NET_LOOP_H
#define NET_LOOP_H

#include <stdint.h>

struct loop;

struct loop *loop_new(void);

/* Every transfer must have been freed. NULL is allowed. */
void loop_free(struct loop *loop);

/* Makes progress, and returns as soon as something has happened or the time is up. */
void loop_wait(struct loop *loop, int64_t timeout_ms);

#endif
