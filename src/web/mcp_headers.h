/* What the headers of a request to /mcp say, and whether they agree with its message. */
#ifndef WEB_MCP_HEADERS_H
#define WEB_MCP_HEADERS_H

#include "web/http.h"

#define MCP_SESSION_HEADER "Mcp-Session-Id"

bool mcp_headers_accept_events(struct web_request *request);

/* Whether the message, or else its headers, belong to the era that has no sessions. */
bool mcp_headers_are_stateless(struct web_request *request, const json_t *message);

/* A new error response if the headers are not those that the message needs, else NULL. */
json_t *mcp_headers_check(struct web_request *request, const json_t *message);

#endif
