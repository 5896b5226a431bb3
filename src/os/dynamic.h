/* Shared libraries that are loaded only when they are needed. */
#ifndef OS_DYNAMIC_H
#define OS_DYNAMIC_H

#include "base/error.h"

/* To be cast to the function's true type. */
typedef void (*dynamic_function)(void);

/*
 * Loads the library at `path` for the life of the process, and finds a function in it. The message
 * of a failure gives the cause, for the caller to add the remedy.
 */
int dynamic_load(const char *path, const char *name, dynamic_function *function, struct error *err);

/* The kind of machine that a library must be built for, as `uname -sm` has it: "Linux x86_64". */
const char *dynamic_platform(void);

#endif
