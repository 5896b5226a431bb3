/* The versions of MCP, and what each one added. */
#ifndef MCP_VERSION_H
#define MCP_VERSION_H

#include "base/json.h"

/* In order, so that `version >= MCP_WITH_X` asks whether it has X. */
enum mcp_version {
    MCP_UNKNOWN,
    MCP_2024_11_05,
    MCP_2025_03_26,
    MCP_2025_06_18,
    MCP_2025_11_25,
    MCP_2026_07_28,

    MCP_OLDEST = MCP_2024_11_05,
    MCP_WITH_ANNOTATIONS = MCP_2025_03_26,
    MCP_WITH_PROGRESS_MESSAGES = MCP_2025_03_26,
    MCP_WITH_STRUCTURED_CONTENT = MCP_2025_06_18,
    MCP_LAST_WITH_HANDSHAKE = MCP_2025_11_25,
    MCP_STATELESS = MCP_2026_07_28,
    MCP_NEWEST = MCP_2026_07_28,
};

/* MCP_UNKNOWN for NULL, or a version that is not served. */
enum mcp_version mcp_version_of(const char *name);
const char *mcp_version_name(enum mcp_version version);

/* A new array of every version's name, newest first. */
json_t *mcp_version_list(void);

/* A new error response, to a request that named a version which is not served. */
json_t *mcp_version_refuse(json_t *id, const char *name);

#endif
