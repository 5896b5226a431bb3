/* The operations, as MCP tools. */
#ifndef MCP_TOOLS_H
#define MCP_TOOLS_H

#include "mcp/request.h"

#define MCP_TOOLS_CHANGED "notifications/tools/list_changed"

void mcp_tools_list(struct mcp_request *request);

/* Returns when the work has ended, which for a long run is after the answer. */
void mcp_tools_call(struct mcp_request *request);

#endif
