#include <string.h>
#include <sys/resource.h>

#include "cli/serve.h"
#include "cli/serve_signals.h"
#include "web/address.h"
#include "web/mcp_endpoint.h"
#include "web/token.h"
#include "web/tool_routes.h"

#define TOKEN_FILE "http-token"

/* For the connections that may be open, and the calls of the runs beside them. */
#define OPEN_FILES_WANTED 4096

static int read_address(struct arena *arena, const char *text, struct web_address *address,
                        struct error *err)
{
    const char *port = text + (*text == ':');
    bool is_bare = strspn(port, "0123456789") == strlen(port);
    const char *whole = is_bare ? arena_printf(arena, "127.0.0.1:%s", port) : text;
    if (web_address_parse(arena, whole, address) && address->port >= 0)
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "--http cannot be \"%s\". Give HOST:PORT, such as 127.0.0.1:8765 or "
                     "[::1]:8765, or a port from 0 to 65535 alone.",
                     text);
}

/* macOS starts a program with room for 256. If this fails, fewer can be served at once. */
static void allow_more_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) < 0 || limit.rlim_cur >= OPEN_FILES_WANTED)
        return;
    limit.rlim_cur = MIN(limit.rlim_max, OPEN_FILES_WANTED);
    setrlimit(RLIMIT_NOFILE, &limit);
}

static int serve(struct cli *cli, struct web_address address, const struct web_mount *mounts,
                 struct error *err)
{
    const char *file;
    const char *token =
        web_token_load(cli->arena, engine_home(cli->engine), TOKEN_FILE, &file, err);
    if (!token || serve_signals_catch(err) < 0)
        return -1;
    allow_more_files();
    struct web_options options = {
        .host = address.host, .port = address.port, .token = token, .mounts = mounts};
    struct web_server *server = web_server_start(&options, err);
    if (!server)
        return -1;

    address.port = web_server_port(server);
    console_say(&cli->err,
                "Serving on %s\n"
                "MCP is at /mcp, and /openapi.json describes the other routes.\n"
                "The token is in %s",
                web_address_url(cli->arena, address), file ? file : WEB_TOKEN_VARIABLE);
    serve_signals_wait();
    web_server_free(server);
    return 0;
}

int command_serve_http(struct cli *cli, const char *where, const char *groups, double wait_s)
{
    struct error err;
    struct web_address address;
    if (read_address(cli->arena, where, &address, &err) < 0)
        return cli_fail(cli, &err);
    struct web_tools *tools = web_tools_new(cli->engine, groups, wait_s, &err);
    struct mcp_endpoint *mcp = tools ? mcp_endpoint_new(cli->engine, groups, wait_s, &err) : NULL;
    int status = -1;
    if (mcp) {
        const struct web_mount mounts[] = {mcp_endpoint_mount(mcp), web_tools_mount(tools), {0}};
        status = serve(cli, address, mounts, &err);
    }
    mcp_endpoint_free(mcp);
    web_tools_free(tools);
    return status < 0 ? cli_fail(cli, &err) : EXIT_DONE;
}
