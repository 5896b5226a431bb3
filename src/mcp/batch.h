/* Gathers the responses to a JSON-RPC batch into one array. */
#ifndef MCP_BATCH_H
#define MCP_BATCH_H

#include "mcp/server.h"

/* A channel to give to each of `count` messages. When all have finished, it finishes `whole`. */
struct mcp_channel mcp_batch_channel(size_t count, struct mcp_channel whole);

#endif
