/*
 * The one error convention. A function that can fail takes `struct error *err` last, and returns
 * -1 or NULL after filling it in. A message is whole sentences: the cause, then the remedy.
 */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/macros.h"

enum error_kind {
    ERROR_NONE,
    ERROR_INVALID_INPUT,
    ERROR_UNKNOWN_MODEL,
    ERROR_RUN_NOT_FOUND,
    ERROR_UPSTREAM,
    ERROR_INTERNAL,
};

/* Owns no memory, so it can be copied and dropped freely. A longer message is cut. */
struct error {
    enum error_kind kind;
    char message[4096];
};

void error_set(struct error *err, enum error_kind kind, const char *format, ...) PRINTF(3);

/* Sets the error and gives -1 to return. A macro, so that analysers see the -1. */
#define fail_with(err, ...) (error_set(err, __VA_ARGS__), -1)

/* The same for a function that returns a pointer. */
#define fail_null(err, ...) (error_set(err, __VA_ARGS__), NULL)

/* Puts text in front of the message, to say where the fault was. */
void error_prefix(struct error *err, const char *format, ...) PRINTF(2);

/* The `code` that results carry, such as "invalid_input". */
const char *error_code(enum error_kind kind);

/* The reverse. An unknown code is ERROR_INTERNAL. */
enum error_kind error_kind_of(const char *code);

#endif
