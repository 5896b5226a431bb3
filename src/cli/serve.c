#include "cli/serve.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "cli/cli.h"
#include "mcp/inbox.h"
#include "os/process.h"

/*
 * Together these keep the exit within 2 s. First, calls may finish, so that a script can pipe its
 * requests in. Then work is interrupted, and what is still stuck is left behind: a run whose
 * process has gone is resumable too.
 */
#define GRACE_MS 600
#define WIND_DOWN_S 1

static int stop_pipe[2];
static volatile sig_atomic_t leaving;

static void leave_now(int signal_number)
{
    (void)signal_number;
    _exit(EXIT_DONE);
}

static void leave_soon(int signal_number)
{
    if (leaving)
        return;
    leaving = 1;
    alarm(WIND_DOWN_S);
    if (write(stop_pipe[1], "", 1) < 0)
        leave_now(signal_number);
}

/* Whatever the host left blocked or ignored, these must arrive. */
static void handle(int signal_number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler};
    sigaction(signal_number, &action, NULL);
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal_number);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

static void handle_signals(void)
{
    handle(SIGALRM, leave_now);
    handle(SIGINT, leave_soon);
    handle(SIGTERM, leave_soon);
    handle(SIGHUP, leave_soon);
}

int command_serve(struct engine *engine, const char *groups, double wait_s)
{
    struct console errors = console_open(STDERR_FILENO);
    if (process_pipe(stop_pipe) != 0) {
        console_say(&errors, "consult: Too many files are open. Close some, or raise ulimit -n.");
        return EXIT_FAILED;
    }
    handle_signals();
    struct error err;
    struct mcp_server *server = mcp_server_new(engine, groups, wait_s, &err);
    if (!server) {
        console_say(&errors, "consult: %s", err.message);
        return EXIT_USAGE;
    }
    if (isatty(STDIN_FILENO))
        console_say(&errors, "Waiting for an MCP client on standard input. Press Ctrl-C to stop.");

    struct mcp_session session = {0};
    struct mcp_outbox *outbox = mcp_outbox_new(STDOUT_FILENO);
    if (mcp_inbox_read(server, &session, STDIN_FILENO, stop_pipe[0], outbox))
        mcp_server_settle(server, GRACE_MS);
    leave_soon(0);
    mcp_server_free(server);
    mcp_outbox_free(outbox);
    return EXIT_DONE;
}
