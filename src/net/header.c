/* Headers, held as JSON objects. */
#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/str.h"
#include "net/http.h"
#include "os/clock.h"
#include "os/libs/libcurl.h"

#define LONGEST_WAIT_MS (365 * 24 * 3600 * 1000.0)

void http_set_header(json_t *headers, const char *name, const char *value)
{
    char *lower = xstrdup(name);
    for (char *at = lower; *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at += 'a' - 'A';
    js_set_str(headers, lower, value);
    free(lower);
}

static int64_t bounded(double wait_ms)
{
    return (int64_t)ceil(fmin(fmax(wait_ms, 0), LONGEST_WAIT_MS));
}

/* Milliseconds since 1970, or a negative number. */
static double date_ms(const char *date)
{
    struct error ignored;
    if (!date || dynamic_need(&libcurl_library, &ignored) < 0)
        return -1;
    return 1000.0 * (double)libcurl.curl_getdate(date, NULL);
}

int64_t http_retry_after_ms(const json_t *headers)
{
    double number;
    if (str_to_number(js_str(headers, "retry-after-ms"), &number) && number >= 0)
        return bounded(number);
    const char *after = js_str(headers, "retry-after");
    if (str_to_number(after, &number))
        return number >= 0 ? bounded(number * 1000) : -1;
    double then = date_ms(after);
    if (then < 0)
        return -1;
    /* The server's own clock is the better one to count from, since ours may be wrong. */
    double now = date_ms(js_str(headers, "date"));
    return bounded(then - (now < 0 ? (double)clock_wall_ms() : now));
}
