/* Classifies an error that a provider reports: its true cause, and what might help. */
#ifndef BACKENDS_API_FAILURE_H
#define BACKENDS_API_FAILURE_H

#include "backends/api/reply.h"

/* Ends the attempt. `message` holds the error, or is NULL if the body was not JSON. */
void failure_end(struct reply *reply, const json_t *message);

#endif
