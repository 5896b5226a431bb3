#include "os/locale.h"

#include <pthread.h>

#include "base/alloc.h"

static locale_t plain;

static void make_plain(void)
{
    plain = must(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

locale_t locale_use_plain(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_plain);
    return uselocale(plain);
}

void locale_restore(locale_t before)
{
    uselocale(before);
}
