#ifndef BASE_MACROS_H
#define BASE_MACROS_H

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* These evaluate an argument twice. */
#undef MIN
#undef MAX
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define KIB ((size_t)1024)
#define MIB (KIB * KIB)

#define PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define NEVER_NULL __attribute__((returns_nonnull))

#endif
