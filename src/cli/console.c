#include "cli/console.h"

#include <errno.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/str.h"
#include "base/utf8.h"
#include "os/env.h"

#define CSI "\x1b["

enum {
    USUAL_WIDTH = 80,
    USUAL_HEIGHT = 24
};

/* In the order of the marks in glyph.h. */
static const char *const style_codes[] = {"0", "1", "2", "3", "4", "9", "31", "32", "33", "36"};

static bool is_dumb(void)
{
    return str_eq(env_get("TERM"), "dumb");
}

struct console console_open(int fd)
{
    struct console console = {.fd = fd, .is_terminal = isatty(fd)};
    console.has_colour = console.is_terminal && !is_dumb() && !env_get("NO_COLOR");
    return console;
}

static struct winsize window(const struct console *console)
{
    struct winsize size = {0};
    if (ioctl(console->fd, TIOCGWINSZ, &size) < 0 || !size.ws_col || !size.ws_row)
        return (struct winsize){.ws_col = USUAL_WIDTH, .ws_row = USUAL_HEIGHT};
    return size;
}

size_t console_width(const struct console *console)
{
    return console->is_terminal ? window(console).ws_col : WIDTH_UNLIMITED;
}

size_t console_height(const struct console *console)
{
    return window(console).ws_row;
}

bool console_can_redraw(const struct console *console)
{
    if (!console->is_terminal || is_dumb())
        return false;
    pid_t foreground = tcgetpgrp(console->fd);
    return foreground <= 0 || foreground == getpgrp();
}

/* Writes the bytes and releases them. A parent may have left the descriptor non-blocking. */
static void deliver(struct console *console, struct buf *bytes)
{
    for (size_t sent = 0; sent < bytes->length && !console->failure;) {
        ssize_t written = write(console->fd, bytes->data + sent, bytes->length - sent);
        if (written >= 0)
            sent += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = console->fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            console->failure = errno;
    }
    buf_release(bytes);
}

static void encode(const struct console *console, struct buf *out, const char *text)
{
    for (struct glyph glyph; *text; text += glyph.length) {
        glyph = glyph_at(text);
        if (glyph.kind == GLYPH_TEXT)
            buf_add(out, text, glyph.length);
        else if (glyph.kind == GLYPH_UNSAFE)
            buf_puts(out, UTF8_REPLACEMENT);
        else if (glyph.kind == GLYPH_MARK && console->has_colour)
            buf_printf(out, CSI "%sm", style_codes[glyph.code]);
    }
}

void console_print(struct console *console, const char *text)
{
    struct buf bytes = {0};
    encode(console, &bytes, text);
    deliver(console, &bytes);
}

void console_say(struct console *console, const char *format, ...)
{
    struct buf text = {0}, lines = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    for (char *rest = text.data, *line; (line = strsep(&rest, "\n"));) {
        if (str_starts(line, "- "))
            layout_hang(&lines, "- ", "  ", line + 2, console_width(console));
        else
            layout_hang(&lines, "", "", line, console_width(console));
    }
    console_print(console, buf_text(&lines));
    buf_release(&lines);
    buf_release(&text);
}

void console_print_json(struct console *console, const json_t *value)
{
    struct buf json = {0}, bytes = {0};
    js_write(&json, value, console->is_terminal ? JSON_INDENT(2) : 0);
    for (const char *text = buf_text(&json); *text;) {
        struct glyph glyph = glyph_at(text);
        if (glyph.kind == GLYPH_TEXT)
            buf_add(&bytes, text, glyph.length);
        else
            buf_printf(&bytes, "\\u%04X", (unsigned)glyph.code);
        text += glyph.length;
    }
    buf_putc(&bytes, '\n');
    buf_release(&json);
    deliver(console, &bytes);
}

void console_redraw(struct console *console, size_t old_lines, const char *text)
{
    struct buf bytes = {0};
    buf_putc(&bytes, '\r');
    if (old_lines)
        buf_printf(&bytes, CSI "%zuA", old_lines);
    /* Wrapping is off meanwhile: a terminal that draws an emoji wider must not add a line. */
    buf_puts(&bytes, CSI "J" CSI "?7l");
    encode(console, &bytes, text);
    buf_puts(&bytes, CSI "?7h");
    deliver(console, &bytes);
}
