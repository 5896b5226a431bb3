/* MCP's Streamable HTTP transport, in both eras of the protocol. Its callers count as remote. */
#ifndef WEB_MCP_ENDPOINT_H
#define WEB_MCP_ENDPOINT_H

#include "engine/engine.h"
#include "web/http.h"

struct mcp_endpoint;

/* `groups` and `wait_s` are as for mcp_server_new(). */
struct mcp_endpoint *mcp_endpoint_new(struct engine *engine, const char *groups, double wait_s,
                                      struct error *err);

/* The routes at /mcp. */
struct web_mount mcp_endpoint_mount(struct mcp_endpoint *endpoint);

/* Interrupts its work, which leaves runs resumable. Free the server first. NULL is allowed. */
void mcp_endpoint_free(struct mcp_endpoint *endpoint);

#endif
