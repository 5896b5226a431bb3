#include "os/clock.h"

#include <errno.h>
#include <time.h>

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t clock_steady_ms(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t clock_wall_ms(void)
{
    return read_clock(CLOCK_REALTIME);
}

void clock_sleep_ms(int64_t duration)
{
    struct timespec left = {.tv_sec = duration / 1000, .tv_nsec = duration % 1000 * 1000000};
    while (nanosleep(&left, &left) < 0 && errno == EINTR)
        continue;
}

static const char *format_time(struct arena *arena, const struct tm *parts, const char *format)
{
    char text[64];
    return arena_strndup(arena, text, parts ? strftime(text, sizeof text, format, parts) : 0);
}

const char *clock_iso(struct arena *arena, int64_t wall_ms)
{
    time_t seconds = wall_ms / 1000;
    struct tm parts;
    const char *whole = format_time(arena, gmtime_r(&seconds, &parts), "%Y-%m-%dT%H:%M:%S");
    return arena_printf(arena, "%s.%03dZ", whole, (int)(wall_ms % 1000));
}

int64_t clock_from_iso(const char *text)
{
    struct tm parts = {0};
    const char *rest = text ? strptime(text, "%Y-%m-%dT%H:%M:%S", &parts) : NULL;
    if (!rest)
        return 0;
    int64_t wall_ms = (int64_t)timegm(&parts) * 1000;
    if (*rest++ == '.')
        for (int64_t place = 100; place && *rest >= '0' && *rest <= '9'; place /= 10)
            wall_ms += place * (*rest++ - '0');
    return wall_ms;
}

const char *clock_local(struct arena *arena, int64_t wall_ms, const char *format)
{
    time_t seconds = wall_ms / 1000;
    struct tm parts;
    return format_time(arena, localtime_r(&seconds, &parts), format);
}

const char *clock_day(struct arena *arena, int64_t wall_ms)
{
    return clock_local(arena, wall_ms, "%Y-%m-%d");
}
