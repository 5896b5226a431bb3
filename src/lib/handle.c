#include "lib/handle.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/str.h"

struct consult {
    atomic_int holders;    /* the caller, and each job */
    struct engine *engine; /* NULL if it could not be opened, and then `fault` says why */
    struct error fault;

    pthread_mutex_t mutex; /* guards the rest */
    struct uri_form uri_form;
};

struct consult *consult_open(const char *home)
{
    struct consult *consult = xalloc(sizeof *consult);
    atomic_init(&consult->holders, 1);
    pthread_mutex_init(&consult->mutex, NULL);
    if (home && str_blank(home))
        error_set(&consult->fault, ERROR_INVALID_INPUT,
                  "consult_open() was given an empty name. Name a folder, or pass NULL for the "
                  "usual one.");
    else
        consult->engine = engine_new(home, &consult->fault);
    return consult;
}

void consult_close(struct consult *consult)
{
    if (!consult || atomic_fetch_sub(&consult->holders, 1) > 1)
        return;
    engine_free(consult->engine);
    pthread_mutex_destroy(&consult->mutex);
    free(consult);
}

void consult_set_uri_formatter(struct consult *consult, consult_uri_formatter *format, void *data)
{
    if (!consult)
        return;
    pthread_mutex_lock(&consult->mutex);
    consult->uri_form = (struct uri_form){format, data};
    pthread_mutex_unlock(&consult->mutex);
}

struct consult *handle_hold(struct consult *consult)
{
    if (consult)
        atomic_fetch_add(&consult->holders, 1);
    return consult;
}

struct engine *handle_engine(const struct consult *consult, struct error *err)
{
    if (!consult)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "The handle is NULL. Pass the one that consult_open() returned.");
    if (!consult->engine)
        *err = consult->fault;
    return consult->engine;
}

struct uri_form handle_uri_form(struct consult *consult)
{
    pthread_mutex_lock(&consult->mutex);
    struct uri_form form = consult->uri_form;
    pthread_mutex_unlock(&consult->mutex);
    return form;
}
