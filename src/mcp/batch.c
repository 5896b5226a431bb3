#include "mcp/batch.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/alloc.h"

struct batch {
    struct mcp_channel whole;
    pthread_mutex_t mutex;
    size_t unfinished;
    json_t *responses;
};

static void notify(void *data, const json_t *notification)
{
    struct batch *batch = data;
    batch->whole.notify(batch->whole.data, notification);
}

static void finish(void *data, const json_t *response)
{
    struct batch *batch = data;
    pthread_mutex_lock(&batch->mutex);
    if (response)
        js_push(batch->responses, json_deep_copy(response));
    bool last = --batch->unfinished == 0;
    pthread_mutex_unlock(&batch->mutex);
    if (!last)
        return;

    batch->whole.finish(batch->whole.data,
                        json_array_size(batch->responses) ? batch->responses : NULL);
    json_decref(batch->responses);
    pthread_mutex_destroy(&batch->mutex);
    free(batch);
}

struct mcp_channel mcp_batch_channel(size_t count, struct mcp_channel whole)
{
    struct batch *batch = xalloc(sizeof *batch);
    *batch = (struct batch){.whole = whole, .unfinished = count, .responses = json_array()};
    pthread_mutex_init(&batch->mutex, NULL);
    return (struct mcp_channel){notify, finish, batch};
}
