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

/* The trimmed answer, or NULL if none came. */
static const char *ask(struct cli *cli, const char *question, const char *cue)
{
    signals_catch();
    console_say(&cli->err, "\n%s", question);
    console_print(&cli->err, cue);
    const char *line = read_line(cli->arena);
    signals_release();
    if (!str_ends(line, "\n")) {
        console_print(&cli->err, "\n");
        return NULL;
    }
    return str_trim(cli->arena, line);
}

static bool is_yes(const char *word)
{
    return !strcasecmp(word, "y") || !strcasecmp(word, "yes");
}

bool prompt_agrees(struct cli *cli, const char *question)
{
    const char *word = ask(cli, question, "[Y/n] ");
    return word && (!*word || is_yes(word));
}

const char *prompt_choice(struct cli *cli, const char *question, const char *const *choices)
{
    const char *cue = arena_printf(cli->arena, "[%s; Enter for %s] ",
                                   str_join(cli->arena, choices, "/"), *choices);
    for (const char *word; (word = ask(cli, question, cue)); question = "Type one of these.") {
        if (!*word || !strcasecmp(word, "n") || !strcasecmp(word, "no") || is_yes(word))
            return choices[is_yes(word)];
        for (const char *const *choice = choices; *choice; choice++)
            if (!strcasecmp(word, *choice))
                return *choice;
    }
    return NULL;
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
