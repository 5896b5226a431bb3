/*
 * A growing string. Start from `{0}`, and end with buf_release() or buf_finish(). Once anything
 * has been added, `data` ends in a NUL. Whoever fills one from outside checks `length` against a
 * limit first.
 */
#ifndef BASE_BUF_H
#define BASE_BUF_H

#include <stdarg.h>
#include <stddef.h>

#include "base/macros.h"

struct arena;

struct buf {
    char *data;
    size_t length;
    size_t capacity;
};

void buf_add(struct buf *buf, const void *bytes, size_t length);
void buf_puts(struct buf *buf, const char *text);
void buf_putc(struct buf *buf, char byte);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF(2);
void buf_vprintf(struct buf *buf, const char *format, va_list args);

/* Adds `separator` unless the buffer is empty. */
void buf_separate(struct buf *buf, const char *separator);

/* Keeps the first `length` bytes. */
void buf_truncate(struct buf *buf, size_t length);

/* Drops the first `length` bytes. */
void buf_consume(struct buf *buf, size_t length);

/* The text so far, valid until the next change. */
const char *buf_text(const struct buf *buf) NEVER_NULL;

/* Hands the text to the arena, and leaves the buffer empty. */
char *buf_finish(struct buf *buf, struct arena *arena) NEVER_NULL;

void buf_release(struct buf *buf);

#endif
