/* Shared libraries that are loaded only when they are needed. */
#ifndef OS_DYNAMIC_H
#define OS_DYNAMIC_H

#include <stdatomic.h>

#include "base/error.h"

/* To be cast to the function's true type. */
typedef void (*dynamic_function)(void);

/* A library that consult is built against, but not linked to. os/libs/ has a header for each. */
struct dynamic_library {
    const char *name;
    const char *purpose;          /* completes "consult needs NAME for" */
    const char *file;             /* its soname, with a folder if the loader would not look there */
    const char *const *functions; /* their names, then NULL */
    void *table;                  /* a pointer to each, in the same order */
    atomic_bool is_loaded;
};

/* Declares NAME, a table of functions with the types of the real header, and NAME_library. */
#define DYNAMIC_DECLARE(name, FUNCTIONS)             \
    extern struct name##_functions {                 \
        FUNCTIONS(DYNAMIC_POINTER)                   \
    } name; /* NOLINT(bugprone-macro-parentheses) */ \
    extern struct dynamic_library name##_library
#define DYNAMIC_POINTER(function) __typeof__(function) *(function);

/* Every such library, then NULL. */
extern struct dynamic_library *const dynamic_libraries[];

/*
 * Fills the library's table, for the life of the process. Any thread may call it, and after one
 * success it costs nothing. A failure is not remembered, so a server need not be restarted.
 */
int dynamic_need(struct dynamic_library *library, struct error *err);

/*
 * For a library that is chosen at run time. Loads the one at `path` for the life of the process,
 * and finds a function in it. A failure gives the cause, for the caller to add the remedy.
 */
int dynamic_load(const char *path, const char *name, dynamic_function *function, struct error *err);

/* The kind of machine that a library must be built for, as `uname -sm` has it: "Linux x86_64". */
const char *dynamic_platform(void);

#endif
