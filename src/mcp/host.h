/* How long the programs that host MCP servers will wait for a tool. */
#ifndef MCP_HOST_H
#define MCP_HOST_H

#include <stdbool.h>

struct mcp_host;

/* By `clientInfo.name`. NULL if that is NULL or not known. */
const struct mcp_host *mcp_host_find(const char *name);

/* Seconds after which to answer, a little before the host (which may be NULL) would give up. */
double mcp_host_wait_s(const struct mcp_host *host, bool hears_progress);

#endif
