/* Listing the user's live sessions. */
#include "ops/call.h"
#include "ops/table.h"
#include "os/clock.h"
#include "peers/sessions.h"

static void describe_all(const struct viewpoint *viewpoint, json_t *result)
{
    struct arena *arena = viewpoint->catalog->arena;
    json_t *rows = js_set(result, "sessions", json_array());
    for (const struct live_session **each = sessions_list(viewpoint); *each; each++) {
        const struct live_session *session = *each;
        json_t *row = js_push(rows, json_object());
        js_set_str(row, "session_id", session->id);
        js_set_str(row, "agent", session->agent);
        js_set_str(row, "cwd", session->cwd);
        js_set_str(row, "branch", session->branch);
        js_set_str(row, "title", session->title);
        js_set_str(row, "started_at", clock_iso(arena, session->started_ms));
        js_set_str(row, "last_active", clock_iso(arena, session->active_ms));
    }
}

static int list_sessions(struct op_call *call, json_t *result, struct error *err)
{
    struct catalog *catalog = op_catalog(call, err);
    const struct viewpoint *viewpoint =
        catalog ? viewpoint_find(catalog, call->caller.thread_id, err) : NULL;
    if (!viewpoint)
        return -1;
    describe_all(viewpoint, result);
    return 0;
}

static int list_all_sessions(struct op_call *call, json_t *result, struct error *err)
{
    struct catalog *catalog = op_catalog(call, err);
    if (!catalog)
        return -1;
    describe_all(&(struct viewpoint){.catalog = catalog, .scope = SCOPE_MACHINE}, result);
    return 0;
}

const struct op op_list_sessions = {
    .name = "list_sessions",
    .group = "sessions",
    .summary = "Show the live sessions of Claude Code, Codex and Grok",
    .description = "The user's other live Claude Code, Codex and Grok sessions. Use to find one to "
                   "ask or message. Not for past sessions. Free.",
    .params = NO_PARAMS,
    .flags = OP_TOOL | OP_READ_ONLY,
    .handler = list_sessions,
};

const struct op op_list_all_sessions = {
    .name = "list_all_sessions",
    .group = "sessions",
    .summary = "Show the live sessions on the whole machine, whatever the scope",
    .params = NO_PARAMS,
    .flags = OP_PAGE | OP_READ_ONLY,
    .handler = list_all_sessions,
};
