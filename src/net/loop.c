#include "net/loop.h"

#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "net/transfer.h"
#include "os/clock.h"
#include "os/thread.h"

struct loop {
    CURLM *multi; /* NULL until the first transfer, since libcurl is costly to load */
    struct watch *watches;
    struct common common;
    bool stirred;
};

struct loop *loop_new(void)
{
    return xalloc(sizeof(struct loop));
}

void loop_free(struct loop *loop)
{
    if (loop && loop->multi)
        libcurl.curl_multi_cleanup(loop->multi);
    if (loop)
        arena_free(loop->common.arena);
    free(loop);
}

static void start_libcurl(void)
{
    if (libcurl.curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        abort();
}

static int need_libcurl(struct error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (dynamic_need(&libcurl_library, err) < 0)
        return -1;
    pthread_once(&once, start_libcurl);
    return 0;
}

static void *warm_up(void *unused)
{
    struct error ignored; /* the first transfer will report it */
    need_libcurl(&ignored);
    return unused;
}

static void await_thread(void *thread)
{
    pthread_join(*(pthread_t *)thread, NULL);
}

void loop_warm_up(struct arena *arena)
{
    if (libcurl_library.is_loaded)
        return;
    pthread_t *thread = arena_alloc(arena, sizeof *thread);
    *thread = thread_start(warm_up, NULL);
    arena_defer(arena, await_thread, thread);
}

int loop_open_multi(struct loop *loop, struct error *err)
{
    if (need_libcurl(err) < 0)
        return -1;
    if (!loop->multi)
        loop->multi = must(libcurl.curl_multi_init());
    return 0;
}

CURLM *loop_multi(struct loop *loop)
{
    return loop->multi;
}

struct common *loop_common(struct loop *loop)
{
    struct common *common = &loop->common;
    if (!common->arena) {
        common->arena = arena_new();
        common->blocks = js_own(common->arena, json_object());
    }
    return common;
}

void loop_stir(struct loop *loop)
{
    loop->stirred = true;
}

static void advance(struct loop *loop)
{
    int count;
    libcurl.curl_multi_perform(loop->multi, &count);
    for (CURLMsg *message; (message = libcurl.curl_multi_info_read(loop->multi, &count));) {
        char *http;
        libcurl_getinfo(message->easy_handle, CURLINFO_PRIVATE, &http);
        if (message->msg == CURLMSG_DONE)
            transfer_end((struct http *)http, message->data.result);
    }
}

void loop_watch(struct loop *loop, struct watch *watch)
{
    watch->fired = false;
    watch->next = loop->watches;
    loop->watches = watch;
}

void loop_unwatch(struct loop *loop, struct watch *watch)
{
    struct watch **link = &loop->watches;
    while (*link && *link != watch)
        link = &(*link)->next;
    if (*link)
        *link = watch->next;
}

/* libcurl shortens the wait when it has work of its own, such as a new transfer. */
static void wait_with_libcurl(CURLM *multi, const struct pollfd *pipes, size_t count, int timeout)
{
    struct curl_waitfd *extra = xalloc((count + 1) * sizeof *extra);
    unsigned used = 0;
    for (size_t i = 0; i < count; i++)
        if (pipes[i].fd >= 0)
            extra[used++] = (struct curl_waitfd){
                .fd = pipes[i].fd,
                .events = pipes[i].events == POLLOUT ? CURL_WAIT_POLLOUT : CURL_WAIT_POLLIN,
            };
    libcurl.curl_multi_poll(multi, extra, used, timeout, NULL);
    free(extra);
}

/* Waits once, and marks the watches that are ready. */
static void wait_until(struct loop *loop, int64_t deadline)
{
    size_t count = 0;
    for (struct watch *watch = loop->watches; watch; watch = watch->next)
        count++;
    struct pollfd *pipes = xalloc((count + 1) * sizeof *pipes), *next = pipes;
    for (struct watch *watch = loop->watches; watch; watch = watch->next) {
        *next++ = (struct pollfd){watch->fd, watch->writing ? POLLOUT : POLLIN, 0};
        deadline = watch->due_ms ? MIN(deadline, watch->due_ms) : deadline;
    }

    int64_t now = clock_steady_ms();
    int timeout = (int)MAX(deadline - now, 0);
    if (loop->multi)
        wait_with_libcurl(loop->multi, pipes, count, timeout);
    /* libcurl wakes for a pipe that has closed, but does not say so. */
    if (count || !loop->multi)
        poll(pipes, (nfds_t)count, loop->multi ? 0 : timeout);

    now = clock_steady_ms();
    next = pipes;
    for (struct watch *watch = loop->watches; watch; watch = watch->next)
        watch->fired = next++->revents || (watch->due_ms && now >= watch->due_ms);
    free(pipes);
}

/* A callback may change the list, so each one is looked for from the top. */
static void call_watchers(struct loop *loop)
{
    struct watch *watch = loop->watches;
    while (watch) {
        if (!watch->fired) {
            watch = watch->next;
            continue;
        }
        watch->fired = false;
        watch->ready(watch->data);
        loop_stir(loop);
        watch = loop->watches;
    }
}

void loop_wait(struct loop *loop, int64_t timeout_ms)
{
    int64_t deadline = clock_steady_ms() + MAX(MIN(timeout_ms, INT_MAX), 0);
    loop->stirred = false;
    do {
        wait_until(loop, deadline);
        if (loop->multi)
            advance(loop);
        call_watchers(loop);
    } while (!loop->stirred && clock_steady_ms() < deadline);
}
