#include "mcp/version.h"

#include "base/str.h"
#include "mcp/rpc.h"

static const char *const names[] = {
    [MCP_2024_11_05] = "2024-11-05", [MCP_2025_03_26] = "2025-03-26",
    [MCP_2025_06_18] = "2025-06-18", [MCP_2025_11_25] = "2025-11-25",
    [MCP_2026_07_28] = "2026-07-28",
};

enum mcp_version mcp_version_of(const char *name)
{
    enum mcp_version version = MCP_NEWEST;
    while (version != MCP_UNKNOWN && !str_eq(name, names[version]))
        version--;
    return version;
}

const char *mcp_version_name(enum mcp_version version)
{
    return names[version];
}

json_t *mcp_version_list(void)
{
    json_t *list = json_array();
    for (enum mcp_version version = MCP_NEWEST; version != MCP_UNKNOWN; version--)
        js_push(list, js_text(names[version]));
    return list;
}

json_t *mcp_version_refuse(json_t *id, const char *name)
{
    json_t *response = rpc_error(id, RPC_UNSUPPORTED_VERSION,
                                 "MCP %s is not supported. Use a version that is.", name);
    js_set(js_at(response, "error"), "data",
           json_pack("{s:o, s:s}", "supported", mcp_version_list(), "requested", name));
    return response;
}
