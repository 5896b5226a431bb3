/*
 * One POST to /mcp, from its message to its reply. The work and the connection may each outlast
 * the other, so the exchange belongs to both, and goes when the second has done with it.
 */
#ifndef WEB_MCP_EXCHANGE_H
#define WEB_MCP_EXCHANGE_H

#include "web/http.h"
#include "web/mcp_sessions.h"

struct mcp_exchange;

/*
 * For a session that has been taken from `sessions`, which the exchange gives back. With those
 * NULL it works on a copy of `session`, and a client that goes away cancels its request.
 */
struct mcp_exchange *mcp_exchange_new(struct web_request *request, struct mcp_server *server,
                                      struct mcp_sessions *sessions, struct mcp_session *session);

/* What mcp_receive() needs. Call it with them, once. */
struct mcp_session *mcp_exchange_session(struct mcp_exchange *exchange);
struct mcp_channel mcp_exchange_channel(struct mcp_exchange *exchange);

/* The response if it has come, else NULL. It lasts as long as the request. */
const json_t *mcp_exchange_response(struct mcp_exchange *exchange);

/*
 * Replies with `status` and the response as JSON, or with 202 if none is due. Notifications, or a
 * wait of more than a moment, make it an event stream, for a client that takes one.
 */
void mcp_exchange_reply(struct mcp_exchange *exchange, int status);

#endif
