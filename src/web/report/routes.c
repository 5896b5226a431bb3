#include "web/report/routes.h"

#include <string.h>

#include "ops/job.h"
#include "ops/table.h"
#include "web/report/page.h"

/* NULL means that the request has been refused. */
static const json_t *describe(struct web_request *request, const char *id)
{
    json_t *args = js_own(request->arena, json_object());
    js_set_optional(args, "run_id", id);
    const json_t *detail = js_own(
        request->arena, job_call(request->data, &op_describe_run, args, &(struct caller){0}));
    struct error err;
    if (job_check(detail, &err) == 0)
        return detail;
    web_reply_error(request, &err);
    return NULL;
}

static void serve_pieces(struct web_request *request)
{
    const json_t *body = web_body_object(request);
    const json_t *detail = body ? describe(request, js_str(body, "run_id")) : NULL;
    if (!detail)
        return;
    json_t *reply = js_own(request->arena, json_object());
    js_copy(reply, detail, "run");
    js_set(reply, "pieces", report_pieces(request->arena, detail, js_at(body, "known")));
    web_reply_json(request, 200, reply);
}

static void serve_file(struct web_request *request)
{
    const json_t *detail = describe(request, web_query(request, "run_id"));
    if (!detail)
        return;
    const char *text = report_document(request->arena, detail);
    web_add_header(request, "Content-Disposition",
                   arena_printf(request->arena, "attachment; filename=\"consult-%s.html\"",
                                js_str_or(detail, "run.run_id", "")));
    web_reply(request, 200, "text/html; charset=utf-8", text, strlen(text));
}

struct web_mount report_mount(struct engine *engine)
{
    static const struct web_route routes[] = {
        {.method = "POST", .path = "/report/pieces", .handle = serve_pieces},
        {.method = "GET", .path = "/report/file", .handle = serve_file},
        {0},
    };
    return (struct web_mount){routes, engine};
}
