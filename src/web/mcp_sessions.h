/* The sessions of clients that began with a handshake. Any thread may call these functions. */
#ifndef WEB_MCP_SESSIONS_H
#define WEB_MCP_SESSIONS_H

#include "mcp/server.h"

#define MCP_SESSION_LIMIT 1024
#define MCP_SESSION_IDLE_MS (INT64_C(24) * 60 * 60 * 1000)

struct mcp_sessions;

/* The arena owns them. */
struct mcp_sessions *mcp_sessions_new(struct arena *arena);

/*
 * Keeps a copy of `settled`, and returns its id. Many clients never end a session, so at the limit
 * the one that has been idle longest makes way. NULL if every one is in use.
 */
const char *mcp_sessions_add(struct mcp_sessions *sessions, struct arena *arena,
                             const struct mcp_session *settled, int64_t now_ms);

/* NULL if it is unknown or has ended. Otherwise it is in use, and stays, until it is given back. */
struct mcp_session *mcp_sessions_take(struct mcp_sessions *sessions, const char *id,
                                      int64_t now_ms);
void mcp_sessions_give_back(struct mcp_sessions *sessions, struct mcp_session *session,
                            int64_t now_ms);

/* Nobody can take this session again. It must still be given back. */
void mcp_sessions_end(struct mcp_sessions *sessions, struct mcp_session *session);

#endif
