/* Lines of JSON on their way to a client. A thread writes them, so that no sender ever waits. */
#ifndef MCP_OUTBOX_H
#define MCP_OUTBOX_H

#include "mcp/server.h"

struct mcp_outbox;

struct mcp_outbox *mcp_outbox_new(int fd);

/* A channel that any number of messages may share. Progress is dropped for a client that lags. */
struct mcp_channel mcp_outbox_channel(struct mcp_outbox *outbox);

/* Whether the client has closed its end, or left so much unread that it counts as gone. */
bool mcp_outbox_is_broken(struct mcp_outbox *outbox);

/* Waits until all is written, however long the client takes. */
void mcp_outbox_free(struct mcp_outbox *outbox);

#endif
