#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/buf.h"
#include "base/utf8.h"

static const char *const codes[] = {
    [ERROR_NONE] = "none",
    [ERROR_INVALID_INPUT] = "invalid_input",
    [ERROR_UNKNOWN_MODEL] = "unknown_model",
    [ERROR_RUN_NOT_FOUND] = "run_not_found",
    [ERROR_UPSTREAM] = "upstream_error",
    [ERROR_INTERNAL] = "internal_error",
};

/* Formatting goes through a buffer so that the arguments may point into the old message. */
static void keep_message(struct error *err, struct buf *formatted)
{
    struct buf text = {0}; /* a library's words or a path may hold part of a character */
    utf8_repair(&text, buf_text(formatted), MIN(formatted->length, sizeof err->message));
    size_t kept = utf8_floor(buf_text(&text), MIN(text.length, sizeof err->message - sizeof "..."));
    snprintf(err->message, sizeof err->message, "%.*s%s", (int)kept, buf_text(&text),
             kept < text.length ? "..." : "");
    buf_release(&text);
    buf_release(formatted);
}

void error_set(struct error *err, enum error_kind kind, const char *format, ...)
{
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    err->kind = kind;
    keep_message(err, &text);
}

void error_prefix(struct error *err, const char *format, ...)
{
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    buf_puts(&text, err->message);
    keep_message(err, &text);
}

const char *error_code(enum error_kind kind)
{
    return codes[kind];
}

enum error_kind error_kind_of(const char *code)
{
    for (size_t kind = ERROR_INVALID_INPUT; code && kind < COUNT(codes); kind++)
        if (!strcmp(code, codes[kind]))
            return (enum error_kind)kind;
    return ERROR_INTERNAL;
}
