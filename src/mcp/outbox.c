#include "mcp/outbox.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/str.h"
#include "os/thread.h"

/* Bytes waiting, past which a client lags, and past which it is gone. */
#define LAG_LIMIT (256 * KIB)
#define BACKLOG_LIMIT (256 * MIB)

struct mcp_outbox {
    int fd;
    pthread_t writer;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    struct buf waiting;
    bool closing;
    bool broken;
};

/* A host may hand over a descriptor that does not block, and its mode is not ours to change. */
static bool write_all(int fd, const struct buf *bytes)
{
    for (size_t done = 0; done < bytes->length;) {
        ssize_t written = write(fd, bytes->data + done, bytes->length - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

static void *write_lines(void *data)
{
    struct mcp_outbox *outbox = data;
    pthread_mutex_lock(&outbox->mutex);
    while (!outbox->broken && (outbox->waiting.length || !outbox->closing)) {
        if (!outbox->waiting.length) {
            pthread_cond_wait(&outbox->changed, &outbox->mutex);
            continue;
        }
        struct buf lines = outbox->waiting;
        outbox->waiting = (struct buf){0};
        pthread_mutex_unlock(&outbox->mutex);
        bool written = write_all(outbox->fd, &lines);
        buf_release(&lines);
        pthread_mutex_lock(&outbox->mutex);
        outbox->broken |= !written;
    }
    pthread_mutex_unlock(&outbox->mutex);
    return NULL;
}

static void post(void *data, const json_t *message)
{
    if (!message)
        return;
    struct mcp_outbox *outbox = data;
    bool expendable = str_eq(js_str(message, "method"), "notifications/progress");
    struct buf line = {0};
    js_write(&line, message, 0);
    buf_putc(&line, '\n');

    pthread_mutex_lock(&outbox->mutex);
    outbox->broken |= outbox->waiting.length > BACKLOG_LIMIT;
    if (!outbox->broken && !(expendable && outbox->waiting.length > LAG_LIMIT))
        buf_add(&outbox->waiting, line.data, line.length);
    pthread_cond_signal(&outbox->changed);
    pthread_mutex_unlock(&outbox->mutex);
    buf_release(&line);
}

struct mcp_outbox *mcp_outbox_new(int fd)
{
    struct mcp_outbox *outbox = xalloc(sizeof *outbox);
    outbox->fd = fd;
    pthread_mutex_init(&outbox->mutex, NULL);
    pthread_cond_init(&outbox->changed, NULL);
    outbox->writer = thread_start(write_lines, outbox);
    return outbox;
}

struct mcp_channel mcp_outbox_channel(struct mcp_outbox *outbox)
{
    return (struct mcp_channel){post, post, outbox};
}

bool mcp_outbox_is_broken(struct mcp_outbox *outbox)
{
    pthread_mutex_lock(&outbox->mutex);
    bool broken = outbox->broken;
    pthread_mutex_unlock(&outbox->mutex);
    return broken;
}

void mcp_outbox_free(struct mcp_outbox *outbox)
{
    pthread_mutex_lock(&outbox->mutex);
    outbox->closing = true;
    pthread_cond_signal(&outbox->changed);
    pthread_mutex_unlock(&outbox->mutex);
    pthread_join(outbox->writer, NULL);

    pthread_cond_destroy(&outbox->changed);
    pthread_mutex_destroy(&outbox->mutex);
    buf_release(&outbox->waiting);
    free(outbox);
}
