/* Small things done to C strings. A NULL string is equal to nothing and contains nothing. */
#ifndef BASE_STR_H
#define BASE_STR_H

#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"

bool str_eq(const char *a, const char *b);
bool str_starts(const char *text, const char *prefix);
bool str_ends(const char *text, const char *suffix);

/* Whether `part` is in `text`, ignoring ASCII case. */
bool str_mentions(const char *text, const char *part);

/* Whether any of a NULL-ended list is. */
bool str_mentions_any(const char *text, const char *const *parts);

/* The place of `text` in a NULL-ended list, or -1. */
int str_index(const char *const *list, const char *text);

/* NULL, empty or only white space. */
bool str_blank(const char *text);

/* ASCII letters, digits and the bytes of other characters, whatever the locale. */
bool str_is_word_byte(char byte);

/* A copy with its ASCII letters in upper case. */
char *str_upper(struct arena *arena, const char *text);

/* How many line ends there are from `start` up to `end`. */
size_t str_count_lines(const char *start, const char *end);

/* A copy without the white space at either end. */
char *str_trim(struct arena *arena, const char *text);

/* The text on one line, with an ellipsis where it was cut to stay within `limit` bytes. */
char *str_excerpt(struct arena *arena, const char *text, size_t limit);

char *str_replace(struct arena *arena, const char *text, const char *old, const char *with);

/* The trimmed pieces between separators, without the empty ones, as a NULL-ended list. */
const char **str_split(struct arena *arena, const char *text, char separator);

/* "a, b, c" from a NULL-ended list. */
char *str_join(struct arena *arena, const char *const *list, const char *separator);

/* Reads the whole of `text` as a finite number in JSON's notation, whatever the locale. */
bool str_to_number(const char *text, double *number);

/* Whether `typed` is within a slip or two of the fingers from `name`. */
bool str_is_typo(const char *typed, const char *name);

/* " Did you mean a or b?" for the names in a NULL-ended list that are near `typed`, or "". */
const char *str_suggest(struct arena *arena, const char *typed, const char *const *names);

#endif
