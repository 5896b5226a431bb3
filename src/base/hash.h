/* A stable hash and a seeded shuffle. Stored runs depend on both: their output may never change. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

#define HASH_START UINT64_C(0xCBF29CE484222325)

/* Adds a string and its end to a 64-bit FNV-1a hash. NULL counts as empty. Not for secrets. */
uint64_t hash_text(uint64_t hash, const char *text);

/* Fills `order` with 0 to count - 1, in an order that the seed decides. */
void hash_shuffle(uint64_t seed, size_t *order, size_t count);

#endif
