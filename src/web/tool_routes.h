/* Each tool as a JSON route, with a list of them, an OpenAPI document and a health check. */
#ifndef WEB_TOOL_ROUTES_H
#define WEB_TOOL_ROUTES_H

#include "engine/engine.h"
#include "web/http.h"

struct web_tools;

/* `groups` is as for toolset_load(). A negative `wait_s` means the usual wait. */
struct web_tools *web_tools_new(struct engine *engine, const char *groups, double wait_s,
                                struct error *err);

struct web_mount web_tools_mount(struct web_tools *tools);

/* Interrupts its runs, which leaves them resumable. Free the server first. NULL is allowed. */
void web_tools_free(struct web_tools *tools);

#endif
