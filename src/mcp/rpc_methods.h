/* The methods that a client may call. */
#ifndef MCP_RPC_METHODS_H
#define MCP_RPC_METHODS_H

#include "mcp/request.h"

/* NULL if no version has it. */
const struct rpc_method *rpc_method_find(const char *name);

#endif
