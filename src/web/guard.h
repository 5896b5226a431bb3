/* Who may ask. It judges a request by its headers alone; docs/http.md gives the reasons. */
#ifndef WEB_GUARD_H
#define WEB_GUARD_H

#include <stdbool.h>

#include "base/arena.h"

#define WEB_HOSTS_VARIABLE "CONSULT_HTTP_HOSTS"

struct web_guard {
    const char *token;
    bool on_loopback;
    const char *const *names; /* further host names that are the server's own; NULL-ended */
};

/* A request's headers. Any may be NULL. */
struct web_credentials {
    const char *host, *origin, *fetch_site, *authorization;
    const char *cookie; /* the value of the one that may hold the token */
};

enum web_verdict {
    WEB_BY_BEARER,
    WEB_BY_COOKIE,
    WEB_NO_TOKEN,
    WEB_BORROWED_COOKIE, /* the right one, but another site's page had the browser send it */
    WEB_FOREIGN_ORIGIN,
    WEB_FOREIGN_HOST,
};

/* The guard of a server that listens on `host`. It borrows the strings. */
struct web_guard web_guard_make(struct arena *arena, const char *token, const char *host,
                                bool on_loopback);

enum web_verdict web_guard_judge(struct arena *arena, const struct web_guard *guard,
                                 const struct web_credentials *shown);

#endif
