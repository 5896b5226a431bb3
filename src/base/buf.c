#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/arena.h"

static void make_room(struct buf *buf, size_t extra)
{
    size_t needed = buf->length + extra + 1;
    if (buf->data && needed <= buf->capacity)
        return;
    buf->capacity = MAX(needed, buf->capacity + buf->capacity / 2 + 48);
    buf->data = xrealloc(buf->data, buf->capacity);
}

void buf_add(struct buf *buf, const void *bytes, size_t length)
{
    make_room(buf, length);
    if (length)
        memcpy(buf->data + buf->length, bytes, length);
    buf->length += length;
    buf->data[buf->length] = '\0';
}

void buf_puts(struct buf *buf, const char *text)
{
    buf_add(buf, text, strlen(text));
}

void buf_putc(struct buf *buf, char byte)
{
    buf_add(buf, &byte, 1);
}

void buf_printf(struct buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buf_vprintf(buf, format, args);
    va_end(args);
}

void buf_vprintf(struct buf *buf, const char *format, va_list args)
{
    va_list measured;
    va_copy(measured, args);
    char probe[256]; /* most texts fit, and are formatted only once */
    int length = vsnprintf(probe, sizeof probe, format, measured);
    va_end(measured);
    if (length < 0)
        abort();
    if ((size_t)length < sizeof probe) {
        buf_add(buf, probe, (size_t)length);
        return;
    }
    make_room(buf, (size_t)length);
    vsnprintf(buf->data + buf->length, (size_t)length + 1, format, args);
    buf->length += (size_t)length;
}

void buf_separate(struct buf *buf, const char *separator)
{
    if (buf->length)
        buf_puts(buf, separator);
}

void buf_truncate(struct buf *buf, size_t length)
{
    if (length >= buf->length)
        return;
    buf->length = length;
    buf->data[length] = '\0';
}

void buf_consume(struct buf *buf, size_t length)
{
    length = MIN(length, buf->length);
    if (!length)
        return;
    buf->length -= length;
    memmove(buf->data, buf->data + length, buf->length + 1);
}

const char *buf_text(const struct buf *buf)
{
    return buf->data ? buf->data : "";
}

char *buf_finish(struct buf *buf, struct arena *arena)
{
    char *text = xrealloc(buf->data, buf->length + 1);
    text[buf->length] = '\0';
    *buf = (struct buf){0};
    arena_defer(arena, free, text);
    return text;
}

void buf_release(struct buf *buf)
{
    free(buf->data);
    *buf = (struct buf){0};
}
