#include "cli/ui.h"

#include "base/str.h"
#include "cli/command.h"
#include "cli/log.h"
#include "cli/serve_signals.h"
#include "net/url.h"
#include "os/browser.h"
#include "os/env.h"
#include "os/path.h"
#include "web/app_instance.h"

struct visit {
    int port; /* 0 for any */
    bool opens_browser;
    const char *page; /* NULL for the first */
};

static const char *link_to(struct arena *arena, int port, const char *kind, const char *secret,
                           const char *page)
{
    return arena_printf(arena, "http://" APP_HOST ":%d/?%s=%s%s%s", port, kind,
                        url_escape(arena, secret), page ? "#/" : "", page ? page : "");
}

static const char *ticket_link(struct cli *cli, int port, const char *page, struct error *err)
{
    const char *ticket = app_entry_issue_ticket(cli->arena, engine_home(cli->engine), err);
    return ticket ? link_to(cli->arena, port, "ticket", ticket, page) : NULL;
}

static void explain(struct cli *cli, const struct app_instance *app, const struct visit *visit)
{
    if (app->is_ours) {
        console_say(&cli->err, "Serving the web app. Press Ctrl-C to stop.");
        return;
    }
    console_say(&cli->err, "The web app is being served already.");
    if (visit->port && visit->port != app->port)
        console_say(&cli->err, "It has port %d. To use %d, end that server first.", app->port,
                    visit->port);
    if (!str_eq(app->folder, env_cwd(cli->arena)))
        console_say(&cli->err, "Its documents and paths are those of %s, where it was started.",
                    path_display(cli->arena, app->folder));
    if (!app->token)
        console_say(&cli->err, "It was started with another token, so this link works only once.");
}

static int show_the_way(struct cli *cli, const struct app_instance *app, const struct visit *visit,
                        struct error *err)
{
    const char *link = app->token ? link_to(cli->arena, app->port, "token", app->token, visit->page)
                                  : ticket_link(cli, app->port, visit->page, err);
    if (!link)
        return -1;
    if (cli->json)
        console_print_json(&cli->out, js_own(cli->arena, json_pack("{ss}", "url", link)));
    else
        console_print(&cli->out, arena_printf(cli->arena, "%s\n", link));
    explain(cli, app, visit);

    /* Without a browser, the link that was printed is still good. */
    struct error why;
    if (visit->opens_browser &&
        (!(link = ticket_link(cli, app->port, visit->page, &why)) || browser_open(link, &why) < 0))
        console_say(&cli->err, "%s", why.message);
    return 0;
}

static int visit_app(struct cli *cli, const struct visit *visit)
{
    struct error err;
    struct app_instance app;
    struct arena *serving = arena_new();
    int status = app_instance_get(serving, cli->engine, visit->port, &app, &err);
    if (status == 0 && app.is_ours && serve_signals_catch(&err) < 0)
        status = -1;
    if (status == 0)
        status = show_the_way(cli, &app, visit, &err);
    if (status == 0 && app.is_ours)
        serve_signals_wait();
    arena_free(serving);
    return status < 0 ? cli_fail(cli, &err) : EXIT_DONE;
}

int command_ui_open(struct cli *cli, const char *page)
{
    return visit_app(cli, &(struct visit){.opens_browser = true, .page = page});
}

static int run_ui(struct cli *cli, const json_t *args)
{
    log_start(cli);
    return visit_app(cli, &(struct visit){.port = (int)js_int(args, "port", 0),
                                          .opens_browser = !json_is_false(js_at(args, "open"))});
}

static const struct param *const ui_params[] = {
    &(const struct param){
        .name = "port",
        .type = PARAM_INTEGER,
        .max = UINT16_MAX,
        .help = "The port on loopback (default: the last one, or else a free one)",
    },
    &(const struct param){
        .name = "open",
        .type = PARAM_BOOLEAN,
        .help = "Open the browser (on by default; --no-open only prints the link)",
    },
    NULL,
};

const struct command command_ui = {
    .name = "ui",
    .summary = "Open the web app: runs, spending, providers and documents",
    .params = ui_params,
    .run = run_ui,
    .examples = {"ui", "ui --port 7070 --no-open"},
};
