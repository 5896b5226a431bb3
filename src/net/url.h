/* Checking, showing and building URLs. Only url_is_loopback() loads libcurl. */
#ifndef NET_URL_H
#define NET_URL_H

#include <stdbool.h>

#include "base/arena.h"

/* Whether it parses as an http:// or https:// URL. */
bool url_is_valid(const char *url);

/* Whether it begins with https://, in either case. */
bool url_is_secure(const char *url);

/* Whether its host is localhost, a name under .localhost, in 127.0.0.0/8, or ::1. */
bool url_is_loopback(const char *url);

/* The URL without a user name, password or query: fit for messages and results. */
const char *url_display(struct arena *arena, const char *url);

/* `path`, which begins with a slash, put after the path of `base`. A query in either is kept. */
const char *url_append(struct arena *arena, const char *base, const char *path);

/* The host of a valid URL, without brackets, and its port or else its scheme's. */
const char *url_host(struct arena *arena, const char *url, int *port);

/* The text, percent-encoded to stand as one segment of a path. */
const char *url_escape(struct arena *arena, const char *text);

/* The reverse. A % without two digits after it stays, and so does %00. It may not be UTF-8. */
const char *url_unescape(struct arena *arena, const char *text);

#endif
