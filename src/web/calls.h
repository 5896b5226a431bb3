/* Operations that are called over HTTP. A run may go on after its request has been answered. */
#ifndef WEB_CALLS_H
#define WEB_CALLS_H

#include "ops/job.h"
#include "web/http.h"

struct web_calls;

struct web_calls *web_calls_new(struct engine *engine);

/*
 * Calls `op` with the request's body, and replies with the result, or with what a run has so far
 * once `caller->wait_s` is up. A failure has the status that suits its code. A run goes on
 * even if the client leaves. One that calls nobody, as a dry run does, is always awaited.
 */
void web_call(struct web_calls *calls, struct web_request *request, const struct op *op,
              const struct caller *caller);

/* Interrupts the runs that go on, which leaves them resumable. Free the server first. */
void web_calls_free(struct web_calls *calls);

#endif
