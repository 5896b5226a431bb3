/* An operation that is done for a request: its progress, its cancelling, and how long it is
 * awaited. */
#ifndef MCP_WORK_H
#define MCP_WORK_H

#include "mcp/request.h"
#include "ops/job.h"

/* Must respond to the request. `outcome` is job_result()'s, and the request's arena owns it. */
typedef void mcp_responder(struct mcp_request *request, json_t *outcome);

/*
 * Responds with the result, or with what a run has so far once `caller->wait_s` is up. Returns when
 * the work has ended, which may be long after that.
 */
void mcp_work(struct mcp_request *request, const struct op *op, json_t *args,
              const struct caller *caller, mcp_responder *respond);

#endif
