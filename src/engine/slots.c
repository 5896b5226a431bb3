#include "engine/slots.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/json.h"

struct slots {
    pthread_mutex_t mutex;
    json_t *taken; /* a count for each provider's name */
};

struct slots *slots_new(void)
{
    struct slots *slots = xalloc(sizeof *slots);
    pthread_mutex_init(&slots->mutex, NULL);
    slots->taken = json_object();
    return slots;
}

void slots_free(struct slots *slots)
{
    pthread_mutex_destroy(&slots->mutex);
    json_decref(slots->taken);
    free(slots);
}

static bool change(struct slots *slots, const char *provider, int by, int limit)
{
    pthread_mutex_lock(&slots->mutex);
    json_int_t taken = json_integer_value(json_object_get(slots->taken, provider)) + by;
    if (taken <= limit)
        js_set_int(slots->taken, provider, taken);
    pthread_mutex_unlock(&slots->mutex);
    return taken <= limit;
}

bool slots_take(struct slots *slots, const char *provider, int limit)
{
    return change(slots, provider, 1, limit);
}

void slots_give_back(struct slots *slots, const char *provider)
{
    change(slots, provider, -1, INT32_MAX);
}
