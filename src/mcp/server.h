/*
 * The MCP protocol, apart from any transport. A transport hands each message to mcp_receive() with
 * a channel for what comes back. Every function here may be called from any thread.
 */
#ifndef MCP_SERVER_H
#define MCP_SERVER_H

#include "engine/engine.h"
#include "mcp/version.h"

#define MCP_MESSAGE_LIMIT (16 * MIB)
#define MCP_BATCH_LIMIT 128

/* Above JOB_RUN_LIMIT, so that a server full of runs can still be asked to cancel one. */
#define MCP_REQUEST_LIMIT 128

/* How often to look whether the settings have changed the list of tools. */
#define MCP_WATCH_MS 3000

struct mcp_server;

/*
 * What a handshake settles for one client. Keep it until each of its channels has finished. The
 * transport may set `is_remote` at the start, and `version` to MCP_STATELESS if there is to be no
 * handshake. After that only the server changes it.
 */
struct mcp_session {
    bool is_remote; /* see struct caller */
    enum mcp_version version;
    const struct mcp_host *host;
    uint64_t tools_edition; /* what the client was last told of, or 0 before it has asked */
};

/*
 * The way back for one message: any number of notify() calls, then exactly one finish(), whose
 * `response` is NULL if none is due. They come from any thread, possibly before mcp_receive()
 * returns. They borrow the JSON, and must not wait for the client.
 */
struct mcp_channel {
    void (*notify)(void *data, const json_t *notification);
    void (*finish)(void *data, const json_t *response);
    void *data;
};

/* `groups` is as for toolset_load(). A negative `wait_s` suits the wait to each client. */
struct mcp_server *mcp_server_new(struct engine *engine, const char *groups, double wait_s,
                                  struct error *err);

/* Takes one message, or a batch, as text. Slow work goes to other threads. */
void mcp_receive(struct mcp_server *server, struct mcp_session *session, const char *text,
                 size_t length, struct mcp_channel channel);

/* The same for one that has been parsed. It takes over the only reference to any part of it. */
void mcp_receive_parsed(struct mcp_server *server, struct mcp_session *session, json_t *message,
                        struct mcp_channel channel);

/*
 * Notifies a client that shook hands if the tools are no longer those that it listed. A transport
 * that can speak unasked calls this every MCP_WATCH_MS.
 */
void mcp_session_watch(struct mcp_server *server, struct mcp_session *session,
                       struct mcp_channel channel);

/* Cancels each of the session's requests that has not been answered. */
void mcp_session_cancel(struct mcp_server *server, const struct mcp_session *session);

/* Waits, for at most `timeout_ms`, until no request is owed an answer. */
void mcp_server_settle(struct mcp_server *server, int64_t timeout_ms);

/*
 * Interrupts all work, which leaves runs resumable, and waits for it to end and for every channel
 * to finish. No mcp_receive() may be under way.
 */
void mcp_server_free(struct mcp_server *server);

#endif
