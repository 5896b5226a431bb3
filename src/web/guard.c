#include "web/guard.h"

#include <arpa/inet.h>
#include <string.h>
#include <strings.h>

#include "base/str.h"
#include "os/env.h"
#include "web/address.h"
#include "web/token.h"

#define BEARER "Bearer "

struct web_guard web_guard_make(struct arena *arena, const char *token, const char *host,
                                bool on_loopback)
{
    const char *listed = env_get(WEB_HOSTS_VARIABLE);
    const char **names =
        str_split(arena, arena_printf(arena, "%s,%s", host, listed ? listed : ""), ',');
    for (const char **name = names; *name; name++) {
        struct web_address address;
        if (web_address_parse(arena, *name, &address))
            *name = address.host;
    }
    return (struct web_guard){.token = token, .on_loopback = on_loopback, .names = names};
}

static bool is_ipv4(const char *host)
{
    return inet_pton(AF_INET, host, &(struct in_addr){0}) == 1;
}

static bool is_loopback(const char *host)
{
    return str_eq(host, "localhost") || str_eq(host, "::1") ||
           (is_ipv4(host) && str_starts(host, "127."));
}

/*
 * DNS rebinding takes a name that a stranger can register. An address is not one, nor is a name of
 * one label, such as a container has, nor one under a suffix that is kept for private networks.
 */
static bool is_outside_public_dns(const char *host)
{
    static const char *const suffixes[] = {".local", ".internal", ".home.arpa", ".localhost"};
    for (size_t i = 0; i < COUNT(suffixes); i++)
        if (str_ends(host, suffixes[i]))
            return true;
    return is_ipv4(host) || strchr(host, ':') || !strchr(host, '.');
}

/* The port is not looked at, since a forwarded one differs from ours. */
static bool is_own_host(const struct web_guard *guard, const char *host)
{
    return is_loopback(host) || str_index(guard->names, host) >= 0 ||
           (!guard->on_loopback && is_outside_public_dns(host));
}

/* Either scheme will do, since a proxy in front may speak TLS. */
static bool parse_origin(struct arena *arena, const char *text, struct web_address *origin)
{
    return (str_starts(text, "http://") || str_starts(text, "https://")) &&
           web_address_parse(arena, strchr(text, '/') + 2, origin);
}

static const char *bearer_token(struct arena *arena, const char *authorization)
{
    if (!authorization || strncasecmp(authorization, BEARER, strlen(BEARER)) != 0)
        return NULL;
    return str_trim(arena, authorization + strlen(BEARER));
}

enum web_verdict web_guard_judge(struct arena *arena, const struct web_guard *guard,
                                 const struct web_credentials *shown)
{
    struct web_address host, origin;
    if (!shown->host || !web_address_parse(arena, shown->host, &host) ||
        !is_own_host(guard, host.host))
        return WEB_FOREIGN_HOST;

    bool same_origin = true;
    if (shown->origin) {
        if (!parse_origin(arena, shown->origin, &origin))
            return WEB_FOREIGN_ORIGIN;
        same_origin = str_eq(origin.host, host.host) && origin.port == host.port;
        if (!same_origin && !(guard->on_loopback && is_loopback(origin.host)))
            return WEB_FOREIGN_ORIGIN;
    }
    if (web_token_matches(guard->token, bearer_token(arena, shown->authorization)))
        return WEB_BY_BEARER;
    if (!web_token_matches(guard->token, shown->cookie))
        return WEB_NO_TOKEN;

    /* A browser sends even a strict cookie for a page on another port of the same host. */
    bool is_ours = !shown->fetch_site || str_eq(shown->fetch_site, "same-origin") ||
                   str_eq(shown->fetch_site, "none");
    return same_origin && is_ours ? WEB_BY_COOKIE : WEB_BORROWED_COOKIE;
}
