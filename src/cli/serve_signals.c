#include "cli/serve_signals.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "cli/cli.h"
#include "os/process.h"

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

int serve_signals_catch(struct error *err)
{
    if (process_pipe(stop_pipe) != 0)
        return fail_with(err, ERROR_INTERNAL,
                         "Too many files are open. Close some, or raise ulimit -n.");
    handle(SIGALRM, leave_now);
    handle(SIGINT, leave_soon);
    handle(SIGTERM, leave_soon);
    handle(SIGHUP, leave_soon);
    return stop_pipe[0];
}

void serve_signals_wait(void)
{
    while (!leaving)
        poll(&(struct pollfd){.fd = stop_pipe[0], .events = POLLIN}, 1, -1);
}

void serve_signals_leave(void)
{
    leave_soon(0);
}
