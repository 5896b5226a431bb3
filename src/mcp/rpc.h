/* JSON-RPC 2.0 messages. Each function that builds one returns a new reference. */
#ifndef MCP_RPC_H
#define MCP_RPC_H

#include "base/json.h"

/* A key of `_meta` that the protocol reserves. */
#define MCP_META(name) "io.modelcontextprotocol/" name

enum rpc_code {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
    RPC_HEADER_MISMATCH = -32020,
    RPC_UNSUPPORTED_VERSION = -32022,
    RPC_RESOURCE_NOT_FOUND = -32002,
};

/* Whether a value can be an id or a progress token: a string or an integer. */
bool rpc_is_id(const json_t *value);

/* These take over the reference to `result` and `params`. */
json_t *rpc_result(json_t *id, json_t *result);
json_t *rpc_notification(const char *method, json_t *params);

/* MCP has no null id, so one that is not valid is left out. */
json_t *rpc_error(json_t *id, enum rpc_code code, const char *format, ...) PRINTF(3);

/*
 * Finds the id of a message that is too large or too broken to parse, so that its sender is not
 * left waiting. It may come anywhere: some clients write it last. Start from `{0}`.
 */
struct rpc_id_finder {
    json_t *id; /* once found; the caller releases it */
    size_t depth;
    bool quoted, escaped;
    size_t length;
    char member[256]; /* the start of the current top-level member */
};

void rpc_find_id(struct rpc_id_finder *finder, const char *bytes, size_t length);

#endif
