#include "web/app.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/str.h"
#include "context/uploads.h"
#include "knowledge/extract.h"
#include "os/path.h"
#include "web/assets.h"
#include "web/calls.h"
#include "web/changes.h"
#include "web/report/routes.h"

struct app {
    struct engine *engine;
    const struct app_entry *entry;
    struct web_calls *calls;
    struct web_server *server;
    struct web_mount mounts[3];
};

static void get_front_page(struct web_request *request)
{
    const struct app *app = request->data;
    app_entry_reply(app->entry, request);
}

static void get_file(struct web_request *request)
{
    web_reply_asset(request, 200, request->rest);
}

static void get_events(struct web_request *request)
{
    const struct app *app = request->data;
    web_reply_changes(request, app->engine);
}

static void post_call(struct web_request *request)
{
    const struct app *app = request->data;
    struct error unknown;
    const struct op *op = op_find(request->rest, &unknown);
    if (op && op->flags & (OP_TOOL | OP_PAGE))
        web_call(app->calls, request, op, &(struct caller){.forgets_dry_runs = true});
    else
        web_refuse(request, 404, "The web app has no operation called \"%s\". Reload the page.",
                   str_excerpt(request->arena, request->rest, 60));
}

static void post_upload(struct web_request *request)
{
    const struct app *app = request->data;
    const char *name = web_query(request, "name");
    struct error err;
    const char *path = upload_save(request->arena, engine_home(app->engine), name ? name : "",
                                   request->body, request->body_length, &err);
    if (path)
        web_reply_json(request, 200,
                       js_own(request->arena, json_pack("{soso}", "path", js_text(path), "name",
                                                        js_text(path_name(path)))));
    else
        web_reply_error(request, &err);
}

static const struct web_route routes[] = {
    {"GET", "/", get_front_page, .flags = WEB_OPEN},
    {"GET", "/ui/", get_file, .flags = WEB_OPEN | WEB_PREFIX},
    {"GET", "/events", get_events, .flags = 0},
    {"POST", "/api/", post_call, .flags = WEB_PREFIX},
    {"POST", "/uploads", post_upload, .body_limit = DOCUMENT_LIMIT},
    {0},
};

struct app *app_start(struct engine *engine, const struct app_entry *entry, int port,
                      struct error *err)
{
    struct app *app = xalloc(sizeof *app);
    *app = (struct app){
        .engine = engine,
        .entry = entry,
        .calls = web_calls_new(engine),
        .mounts = {{routes, app}, report_mount(engine)},
    };
    struct web_options options = {
        .host = APP_HOST,
        .port = port,
        .token = entry->token,
        .cookie = entry->cookie,
        .mounts = app->mounts,
    };
    app->server = web_server_start(&options, err);
    if (app->server)
        return app;
    app_free(app);
    return NULL;
}

int app_port(const struct app *app)
{
    return web_server_port(app->server);
}

void app_free(struct app *app)
{
    if (!app)
        return;
    if (app->server)
        web_server_free(app->server);
    web_calls_free(app->calls);
    free(app);
}
