/* HOST:PORT, as the command line, a Host header and an origin write it. */
#ifndef WEB_ADDRESS_H
#define WEB_ADDRESS_H

#include <stdbool.h>

#include "base/arena.h"

struct web_address {
    const char *host; /* in lower case, and without the brackets of an IPv6 address */
    int port;         /* -1 if there is none */
};

/* False unless all of `text` is a name, an IPv4 address or [an IPv6 one], and perhaps :PORT. */
bool web_address_parse(struct arena *arena, const char *text, struct web_address *address);

/* "http://HOST:PORT" */
const char *web_address_url(struct arena *arena, struct web_address address);

#endif
