/* The back end for providers that are reached over HTTP, whatever their wire format. */
#ifndef BACKENDS_API_DRIVER_H
#define BACKENDS_API_DRIVER_H

#include "backends/api/reply.h"

extern const struct backend api_backend;

/* An attempt's `state`, in its arena. */
struct driver {
    struct attempt *attempt;
    struct loop *loop;
    struct http *http; /* the transfer in progress, or NULL */
    struct request request;
    struct reply reply;
};

/* ollama.c. Finds the window of the loaded model, loading it if need be, and ends the attempt. */
void ollama_measure(struct driver *driver);

#endif
