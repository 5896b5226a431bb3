#include "web/mcp_headers.h"

#include <string.h>

#include "base/base64.h"
#include "base/str.h"
#include "mcp/rpc.h"
#include "mcp/version.h"

#define VERSION_HEADER "MCP-Protocol-Version"
#define ENCODED_START "=?base64?"
#define ENCODED_END "?="
#define QUOTE_LIMIT 80

/* The methods that act on one thing, and the parameter that names it. */
static const struct {
    const char *method, *path;
} subjects[] = {
    {"tools/call", "params.name"},
    {"prompts/get", "params.name"},
    {"resources/read", "params.uri"},
};

static const char *header(struct web_request *request, const char *name)
{
    const char *value = web_header(request, name);
    return value ? str_trim(request->arena, value) : NULL;
}

static const json_t *version_in(const json_t *message)
{
    return json_object_get(js_at(message, "params._meta"), MCP_META("protocolVersion"));
}

bool mcp_headers_accept_events(struct web_request *request)
{
    return str_mentions(web_header(request, "Accept"), "text/event-stream");
}

bool mcp_headers_are_stateless(struct web_request *request, const json_t *message)
{
    /* A client that falls back to the handshake may still name the version that it first tried. */
    return version_in(message) ||
           (mcp_version_of(header(request, VERSION_HEADER)) >= MCP_STATELESS &&
            !str_eq(js_str(message, "method"), "initialize"));
}

static json_t *mismatch(struct web_request *request, const json_t *message, const char *name,
                        const char *wanted)
{
    return rpc_error(js_at(message, "id"), RPC_HEADER_MISMATCH,
                     "The header %s %s. Set it to \"%s\".", name,
                     header(request, name) ? "does not match the message" : "is missing",
                     str_excerpt(request->arena, wanted, QUOTE_LIMIT));
}

/* Comparing the encoded forms refuses base64 that is malformed, or has anything after it. */
static bool is_name(struct arena *arena, const char *given, const char *name)
{
    if (str_starts(given, ENCODED_START) && str_ends(given, ENCODED_END))
        name = arena_printf(arena, ENCODED_START "%s" ENCODED_END,
                            base64_encode(arena, name, strlen(name)));
    return str_eq(given, name);
}

/* What the message itself lacks is left for the server to report. */
static json_t *check_stateless(struct web_request *request, const json_t *message)
{
    const char *version = json_string_value(version_in(message));
    const char *method = js_str(message, "method");
    if (!version || !method || !js_at(message, "id"))
        return NULL;
    if (!str_eq(header(request, VERSION_HEADER), version))
        return mismatch(request, message, VERSION_HEADER, version);
    if (!mcp_version_of(version))
        return mcp_version_refuse(js_at(message, "id"),
                                  str_excerpt(request->arena, version, QUOTE_LIMIT));
    if (!str_eq(header(request, "Mcp-Method"), method))
        return mismatch(request, message, "Mcp-Method", method);
    for (size_t i = 0; i < COUNT(subjects); i++) {
        const char *name = js_str(message, subjects[i].path);
        if (str_eq(method, subjects[i].method) && name &&
            !is_name(request->arena, header(request, "Mcp-Name"), name))
            return mismatch(request, message, "Mcp-Name", name);
    }
    return NULL;
}

json_t *mcp_headers_check(struct web_request *request, const json_t *message)
{
    if (mcp_headers_are_stateless(request, message))
        return check_stateless(request, message);
    const char *version = header(request, VERSION_HEADER);
    if (!version || mcp_version_of(version) || str_eq(js_str(message, "method"), "initialize"))
        return NULL;
    return mcp_version_refuse(js_at(message, "id"),
                              str_excerpt(request->arena, version, QUOTE_LIMIT));
}
