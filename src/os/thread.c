#include "os/thread.h"

#include <signal.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "os/clock.h"
#include "os/locale.h"

/* The default is 8 MiB on Linux and 512 KiB on macOS. */
#define STACK_SIZE (2 * MIB)

struct start {
    void *(*main)(void *);
    void *data;
};

static void *enter(void *given)
{
    struct start start = *(struct start *)given;
    free(given);
    locale_use_plain();
    return start.main(start.data);
}

pthread_t thread_start(void *(*main)(void *), void *data)
{
    struct start *start = xalloc(sizeof *start);
    *start = (struct start){main, data};

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, enter, start) != 0)
        abort();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return thread;
}

void thread_wait(pthread_cond_t *changed, pthread_mutex_t *mutex, int64_t timeout_ms)
{
    /* macOS can time this only by the wall clock. Short waits bound the harm of setting it. */
    int64_t until = clock_wall_ms() + MIN(MAX(timeout_ms, 0), 1000) + 1;
    struct timespec deadline = {.tv_sec = until / 1000, .tv_nsec = until % 1000 * 1000000};
    pthread_cond_timedwait(changed, mutex, &deadline);
}
