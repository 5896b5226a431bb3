#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

void *must(void *allocated)
{
    if (!allocated)
        abort();
    return allocated;
}

void *xalloc(size_t size)
{
    return must(calloc(1, MAX(size, 1)));
}

void *xrealloc(void *memory, size_t size)
{
    return must(realloc(memory, MAX(size, 1)));
}

char *xstrdup(const char *text)
{
    return must(strdup(text));
}
