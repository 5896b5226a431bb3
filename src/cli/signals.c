#include "cli/signals.h"

#include <signal.h>
#include <unistd.h>

#include "base/macros.h"

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction inherited[COUNT(stop_signals)];
static volatile sig_atomic_t caught;

static void set_handler(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

void signals_die(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    set_handler(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    _exit(128 + number); /* a container's first process is immune to its own signals */
}

static void note(int number)
{
    if (!caught)
        caught = number;
    else if (number == SIGINT)
        signals_die(number);
}

static void do_nothing(int number)
{
    (void)number;
}

void signals_set_up(void)
{
    /* Child processes would inherit SIG_IGN, but not a handler. */
    set_handler(SIGPIPE, do_nothing);
    set_handler(SIGXFSZ, do_nothing);
    set_handler(SIGCHLD, SIG_DFL);
}

void signals_catch(void)
{
    for (size_t i = 0; i < COUNT(stop_signals); i++) {
        sigaction(stop_signals[i], NULL, &inherited[i]);
        if (stop_signals[i] == SIGHUP && inherited[i].sa_handler == SIG_IGN)
            continue; /* under nohup */
        set_handler(stop_signals[i], note);
    }
}

void signals_release(void)
{
    for (size_t i = 0; i < COUNT(stop_signals); i++)
        sigaction(stop_signals[i], &inherited[i], NULL);
}

int signals_caught(void)
{
    return caught;
}
