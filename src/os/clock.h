#ifndef OS_CLOCK_H
#define OS_CLOCK_H

#include <stdint.h>

#include "base/arena.h"

/* Milliseconds on a clock that never goes back: for deadlines and durations. */
int64_t clock_steady_ms(void);

/* Milliseconds since 1970: for records. */
int64_t clock_wall_ms(void);

void clock_sleep_ms(int64_t duration);

/* "2026-12-25T08:30:00.250Z" */
const char *clock_iso(struct arena *arena, int64_t wall_ms);

/* The reverse, for a time in UTC with any fraction of a second. 0 if it is NULL or no time. */
int64_t clock_from_iso(const char *text);

/* The local time in a strftime() format. */
const char *clock_local(struct arena *arena, int64_t wall_ms, const char *format);

/* The local date, "2026-12-25": the day that the ledger and the daily cap count by. */
const char *clock_day(struct arena *arena, int64_t wall_ms);

#endif
