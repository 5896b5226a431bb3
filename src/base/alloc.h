/* Allocation that cannot fail: out of memory aborts, so no caller checks for it. */
#ifndef BASE_ALLOC_H
#define BASE_ALLOC_H

#include <stddef.h>

#include "base/macros.h"

/* Zeroed memory. Release it with free(). */
void *xalloc(size_t size) NEVER_NULL;
void *xrealloc(void *memory, size_t size) NEVER_NULL;
char *xstrdup(const char *text) NEVER_NULL;

/* Passes on what a library allocated, and aborts if that is NULL. */
void *must(void *allocated) NEVER_NULL;

#endif
