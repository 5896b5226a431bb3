#ifndef OS_RANDOM_H
#define OS_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* Unpredictable bits from the system. */
uint64_t random_bits(void);

/* The same, fit for keys, for at most 256 bytes. */
void random_fill(void *bytes, size_t length);

#endif
