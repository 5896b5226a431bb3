#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/buf.h"

/* Each allocation is its own block, so that AddressSanitizer sees its bounds. */
struct block {
    struct block *older;
    void (*hook)(void *);
    void *data;
    max_align_t memory[];
};

struct arena {
    struct block *newest;
};

struct arena *arena_new(void)
{
    return xalloc(sizeof(struct arena));
}

void arena_free(struct arena *arena)
{
    if (!arena)
        return;
    for (struct block *block = arena->newest; block; block = block->older)
        if (block->hook)
            block->hook(block->data);
    while (arena->newest) {
        struct block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
    free(arena);
}

static struct block *add_block(struct arena *arena, size_t size)
{
    struct block *block = xalloc(sizeof *block + size);
    block->older = arena->newest;
    arena->newest = block;
    return block;
}

void *arena_array(struct arena *arena, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size)
        abort();
    return add_block(arena, count * size)->memory;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    return arena_array(arena, 1, size);
}

void *arena_defer(struct arena *arena, void (*hook)(void *), void *data)
{
    struct block *block = add_block(arena, 0);
    block->hook = hook;
    block->data = data;
    return data;
}

char *arena_strdup(struct arena *arena, const char *text)
{
    return text ? arena_strndup(arena, text, strlen(text)) : NULL;
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    return copy;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list args)
{
    struct buf text = {0};
    buf_vprintf(&text, format, args);
    return buf_finish(&text, arena);
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}
