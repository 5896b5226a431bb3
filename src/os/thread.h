/* What pthreads leaves awkward or different between systems. */
#ifndef OS_THREAD_H
#define OS_THREAD_H

#include <pthread.h>
#include <stdint.h>

/*
 * Starts a joinable thread in the C locale, with all signals blocked. Like memory, running out of
 * threads aborts.
 */
pthread_t thread_start(void *(*main)(void *), void *data);

/* Waits on `changed` for at most `timeout_ms`. Like any such wait, it may return early. */
void thread_wait(pthread_cond_t *changed, pthread_mutex_t *mutex, int64_t timeout_ms);

#endif
