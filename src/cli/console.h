/*
 * The only way out to stdout and stderr. Whatever it is handed, it writes valid UTF-8 whose only
 * control characters are line breaks, tabs and its own escape sequences.
 */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "base/json.h"
#include "cli/layout.h"

struct console {
    int fd;
    bool is_terminal;
    bool has_colour;
    int failure; /* the errno of the first write that failed; nothing is written after it */
};

struct console console_open(int fd);

/* The window's size now. Where there is no window the width is WIDTH_UNLIMITED. */
size_t console_width(const struct console *console);
size_t console_height(const struct console *console);

/* Whether it is a terminal that can move its cursor, and the shell has not taken it back. */
bool console_can_redraw(const struct console *console);

void console_print(struct console *console, const char *text);

/* A message and its line break, wrapped if there is a window. Lines that start "- " hang. */
void console_say(struct console *console, const char *format, ...) PRINTF(2);

/* One value and a line break. Control characters are escaped, so that none is lost. */
void console_print_json(struct console *console, const json_t *value);

/* Replaces the last `old_lines` lines with `text`, whose lines must fit the window. */
void console_redraw(struct console *console, size_t old_lines, const char *text);

#endif
