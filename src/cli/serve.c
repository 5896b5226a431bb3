#include "cli/serve.h"

#include <unistd.h>

#include "cli/cli.h"
#include "cli/serve_signals.h"
#include "mcp/inbox.h"

/* Calls may finish, so that a script can pipe its requests in. The exit is still within 2 s. */
#define GRACE_MS 600

int command_serve(struct engine *engine, const char *groups, double wait_s)
{
    struct console errors = console_open(STDERR_FILENO);
    struct error err;
    int stop_fd = serve_signals_catch(&err);
    if (stop_fd < 0) {
        console_say(&errors, "consult: %s", err.message);
        return EXIT_FAILED;
    }
    struct mcp_server *server = mcp_server_new(engine, groups, wait_s, &err);
    if (!server) {
        console_say(&errors, "consult: %s", err.message);
        return EXIT_USAGE;
    }
    if (isatty(STDIN_FILENO))
        console_say(&errors, "Waiting for an MCP client on standard input. Press Ctrl-C to stop.");

    struct mcp_session session = {0};
    struct mcp_outbox *outbox = mcp_outbox_new(STDOUT_FILENO);
    if (mcp_inbox_read(server, &session, STDIN_FILENO, stop_fd, outbox))
        mcp_server_settle(server, GRACE_MS);
    serve_signals_leave();
    mcp_server_free(server);
    mcp_outbox_free(outbox);
    return EXIT_DONE;
}
