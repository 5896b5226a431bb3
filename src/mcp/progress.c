#include "mcp/progress.h"

#include "base/str.h"
#include "os/clock.h"

#define ROUTINE_GAP_MS 1000
#define HEARTBEAT_MS 5000

struct mcp_progress mcp_progress_begin(struct mcp_request *request)
{
    json_t *token = js_at(request->params, "_meta.progressToken");
    int64_t now = clock_steady_ms();
    return (struct mcp_progress){request, rpc_is_id(token) ? token : NULL, now, now, 0};
}

/* How long it must have been quiet for this to be worth sending. */
static int64_t gap_before(const json_t *event)
{
    static const char *const milestones[] = {"run_started", "run_progress",  "call_activity",
                                             "call_retry",  "call_finished", "task_update",
                                             NULL};
    if (!event)
        return HEARTBEAT_MS;
    return str_index(milestones, js_str(event, "event")) >= 0 ? 0 : ROUTINE_GAP_MS;
}

void mcp_progress_report(struct mcp_progress *progress, const json_t *event)
{
    int64_t now = clock_steady_ms();
    if (!progress->token || now - progress->last_ms < gap_before(event))
        return;
    progress->last_ms = now;

    /* There is no total: retries and helper calls are not known ahead. */
    json_t *params = json_pack("{s:O}", "progressToken", progress->token);
    js_set_int(params, "progress", ++progress->count);
    if (progress->request->version >= MCP_WITH_PROGRESS_MESSAGES) {
        int seconds = (int)((now - progress->began_ms) / 1000);
        js_set(params, "message",
               event ? js_text(js_str_or(event, "message", ""))
                     : json_sprintf("Still working after %d s", seconds));
    }
    mcp_request_notify(progress->request, "notifications/progress", params);
}
