/*
 * Memory that belongs to a request. Everything taken from an arena lives until arena_free(), so
 * code that is handed one returns early without cleaning up. One thread uses an arena at a time.
 */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

#include "base/macros.h"

struct arena;

struct arena *arena_new(void) NEVER_NULL;

/* Runs the clean-up hooks, newest first, and frees the memory. NULL is allowed. */
void arena_free(struct arena *arena);

/* Zeroed memory for `count` items. */
void *arena_array(struct arena *arena, size_t count, size_t size) NEVER_NULL;
void *arena_alloc(struct arena *arena, size_t size) NEVER_NULL;

/* Has arena_free() call `hook(data)`. Returns `data`. */
void *arena_defer(struct arena *arena, void (*hook)(void *), void *data);

/* NULL gives NULL. */
char *arena_strdup(struct arena *arena, const char *text);
char *arena_strndup(struct arena *arena, const char *text, size_t length) NEVER_NULL;
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF(2) NEVER_NULL;
char *arena_vprintf(struct arena *arena, const char *format, va_list args) NEVER_NULL;

#endif
