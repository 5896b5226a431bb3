/* NULL-ended lists of strings, such as a command's words. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include "base/arena.h"

/* It lasts as long as the block that it is written in. */
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

size_t list_length(const char *const *list);

/* A new list of the same strings: those of `first`, then those of `second`. */
const char **list_join(struct arena *arena, const char *const *first, const char *const *second);

#endif
