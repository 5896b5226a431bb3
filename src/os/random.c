#include "os/random.h"

#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

uint64_t random_bits(void)
{
    uint64_t bits;
    if (getentropy(&bits, sizeof bits) < 0)
        abort();
    return bits;
}
