/* Lines of JSON from a client: with mcp/outbox.h, the stdio transport. */
#ifndef MCP_INBOX_H
#define MCP_INBOX_H

#include "mcp/outbox.h"

/*
 * Hands each line of `fd` to the server, with `outbox` for the answers. Returns true at the end of
 * input, or false once `stop_fd` is readable or the outbox is broken. Requests may still be at
 * work.
 */
bool mcp_inbox_read(struct mcp_server *server, struct mcp_session *session, int fd, int stop_fd,
                    struct mcp_outbox *outbox);

#endif
