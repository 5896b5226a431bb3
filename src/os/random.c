#include "os/random.h"

#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

void random_fill(void *bytes, size_t length)
{
    if (getentropy(bytes, length) < 0)
        abort();
}

uint64_t random_bits(void)
{
    uint64_t bits;
    random_fill(&bits, sizeof bits);
    return bits;
}
