/* A job's events as progress notifications: few enough to read, and never a long silence. */
#ifndef MCP_PROGRESS_H
#define MCP_PROGRESS_H

#include "mcp/request.h"

struct mcp_progress {
    struct mcp_request *request;
    json_t *token; /* NULL if the client asked for none */
    int64_t began_ms;
    int64_t last_ms;
    int64_t count;
};

struct mcp_progress mcp_progress_begin(struct mcp_request *request);

/* Sends a notification if one is due. Call it often, with NULL when there is no event. */
void mcp_progress_report(struct mcp_progress *progress, const json_t *event);

#endif
