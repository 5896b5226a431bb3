#include "cli/prompt.h"

#include <poll.h>
#include <strings.h>
#include <termios.h>
#include <unistd.h>

#include "base/str.h"
#include "cli/signals.h"

#define LINE_LIMIT (8 * KIB)

/* How long a signal may go unnoticed. */
enum {
    TICK_MS = 100
};

bool prompt_is_possible(const struct cli *cli)
{
    return !cli->json && !signals_caught() && isatty(STDIN_FILENO) && cli->out.is_terminal &&
           cli->err.is_terminal && tcgetpgrp(STDIN_FILENO) == getpgrp();
}

/* With its line break, unless the input ended first. NULL after a signal. */
static const char *read_line(struct arena *arena)
{
    struct buf line = {0};
    char byte = '\0';
    while (byte != '\n' && line.length < LINE_LIMIT && !signals_caught()) {
        if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, TICK_MS) <= 0)
            continue;
        if (read(STDIN_FILENO, &byte, 1) != 1)
            break;
        buf_putc(&line, byte);
    }
    const char *text = buf_finish(&line, arena);
    return signals_caught() ? NULL : text;
}

bool prompt_agrees(struct cli *cli, const char *question)
{
    signals_catch();
    console_say(&cli->err, "\n%s", question);
    console_print(&cli->err, "[Y/n] ");
    const char *line = read_line(cli->arena);
    signals_release();
    if (!str_ends(line, "\n")) {
        console_print(&cli->err, "\n");
        return false;
    }
    const char *word = str_trim(cli->arena, line);
    return !*word || !strcasecmp(word, "y") || !strcasecmp(word, "yes");
}

const char *prompt_secret(struct cli *cli, const char *question)
{
    struct termios usual = {0};
    tcgetattr(STDIN_FILENO, &usual);
    struct termios quiet = usual;
    quiet.c_lflag &= ~(tcflag_t)(ECHO | ECHONL);
    /* Ctrl-\ would leave the echo off, and Ctrl-Z would come back with it on. */
    quiet.c_cc[VQUIT] = quiet.c_cc[VSUSP] = _POSIX_VDISABLE;

    signals_catch();
    tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
    console_print(&cli->err, question);
    const char *line = read_line(cli->arena);
    /* The flush keeps the rest of a longer paste from reaching the shell. */
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &usual);
    signals_release();
    console_print(&cli->err, "\n");
    return line;
}
