#ifndef OS_RANDOM_H
#define OS_RANDOM_H

#include <stdint.h>

/* Unpredictable bits from the system. */
uint64_t random_bits(void);

#endif
