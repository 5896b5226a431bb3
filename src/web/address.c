#include "web/address.h"

#include <arpa/inet.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define NAME_BYTES "abcdefghijklmnopqrstuvwxyz0123456789.-_"

static bool parse_port(const char *text, int *port)
{
    *port = -1;
    if (!*text)
        return true;
    size_t digits = strspn(text + 1, "0123456789");
    if (*text != ':' || digits < 1 || digits > 5 || text[1 + digits])
        return false;
    *port = (int)strtol(text + 1, NULL, 10);
    return *port <= UINT16_MAX;
}

bool web_address_parse(struct arena *arena, const char *text, struct web_address *address)
{
    char *lower = arena_strdup(arena, text);
    for (char *byte = lower; *byte; byte++)
        if (*byte >= 'A' && *byte <= 'Z')
            *byte += 'a' - 'A';

    if (*lower != '[') {
        size_t length = strspn(lower, NAME_BYTES);
        address->host = arena_strndup(arena, lower, length);
        return length && parse_port(lower + length, &address->port);
    }
    size_t end = strcspn(lower, "]");
    address->host = arena_strndup(arena, lower + 1, end - 1);
    return lower[end] && inet_pton(AF_INET6, address->host, &(struct in6_addr){0}) == 1 &&
           parse_port(lower + end + 1, &address->port);
}

const char *web_address_url(struct arena *arena, struct web_address address)
{
    if (strchr(address.host, ':'))
        return arena_printf(arena, "http://[%s]:%d", address.host, address.port);
    return arena_printf(arena, "http://%s:%d", address.host, address.port);
}
