#include "net/loop.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "net/transfer.h"
#include "os/clock.h"

struct loop {
    CURLM *multi; /* NULL until the first transfer, since libcurl's start costs 2 MiB */
    bool stirred;
};

struct loop *loop_new(void)
{
    return xalloc(sizeof(struct loop));
}

void loop_free(struct loop *loop)
{
    if (loop && loop->multi)
        curl_multi_cleanup(loop->multi);
    free(loop);
}

static void start_libcurl(void)
{
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        abort();
}

CURLM *loop_multi(struct loop *loop)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!loop->multi) {
        pthread_once(&once, start_libcurl);
        loop->multi = must(curl_multi_init());
    }
    return loop->multi;
}

void loop_stir(struct loop *loop)
{
    loop->stirred = true;
}

static void advance(struct loop *loop)
{
    int count;
    curl_multi_perform(loop->multi, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(loop->multi, &count));) {
        char *http;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &http);
        if (message->msg == CURLMSG_DONE)
            transfer_end((struct http *)http, message->data.result);
    }
}

void loop_wait(struct loop *loop, int64_t timeout_ms)
{
    int64_t left = MAX(MIN(timeout_ms, INT_MAX), 0);
    if (!loop->multi) {
        clock_sleep_ms(left);
        return;
    }
    int64_t deadline = clock_steady_ms() + left;
    loop->stirred = false;
    do {
        /* libcurl shortens the wait when it has work of its own, such as a new transfer. */
        curl_multi_poll(loop->multi, NULL, 0, (int)left, NULL);
        advance(loop);
        left = deadline - clock_steady_ms();
    } while (!loop->stirred && left > 0);
}
