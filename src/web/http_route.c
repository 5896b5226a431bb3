/* A request's way to its handler: the guard, the choice of a route, and the body. */
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "web/http_exchange.h"

/* How much of a client's text a refusal quotes. */
#define QUOTE_LIMIT 100

static enum web_verdict judge(struct web_exchange *exchange)
{
    struct web_request *request = &exchange->request;
    const char *cookie = exchange->server->options.cookie;
    struct web_credentials shown = {
        .host = web_header(request, "Host"),
        .origin = web_header(request, "Origin"),
        .fetch_site = web_header(request, "Sec-Fetch-Site"),
        .authorization = web_header(request, "Authorization"),
        .cookie = cookie ? libmicrohttpd.MHD_lookup_connection_value(exchange->connection,
                                                                     MHD_COOKIE_KIND, cookie)
                         : NULL,
    };
    return web_guard_judge(request->arena, &exchange->server->guard, &shown);
}

static void refuse_entry(struct web_request *request, enum web_verdict verdict)
{
    if (verdict == WEB_FOREIGN_HOST) {
        web_refuse(request, 403,
                   "The Host header does not name this server. Reach it by its address, or list "
                   "the name in %s where it is started.",
                   WEB_HOSTS_VARIABLE);
    } else if (verdict == WEB_NO_TOKEN) {
        web_add_header(request, "WWW-Authenticate", "Bearer realm=\"consult\"");
        web_refuse(request, 401,
                   "The token is missing or wrong. Send `Authorization: Bearer TOKEN`%s.",
                   web_exchange_of(request)->server->options.cookie
                       ? ", or open the link that `consult ui` prints"
                       : "; the server said where the token is when it started");
    } else {
        web_refuse(request, 403,
                   "The request comes from another site's page, which this server does not serve. "
                   "Call it from a program, or from a page of its own.");
    }
}

/* The route for the method and the path, or else in `allowed` the methods that the path takes. */
static const struct web_route *find_route(struct web_exchange *exchange, struct buf *allowed)
{
    struct web_request *request = &exchange->request;
    const char *method = str_eq(request->method, "HEAD") ? "GET" : request->method;
    for (const struct web_mount *mount = exchange->server->options.mounts; mount->routes; mount++)
        for (const struct web_route *route = mount->routes; route->method; route++) {
            if (!(route->flags & WEB_PREFIX ? str_starts : str_eq)(request->path, route->path))
                continue;
            if (str_eq(route->method, method)) {
                request->rest = request->path + strlen(route->path);
                request->data = mount->data;
                return route;
            }
            if (!strstr(buf_text(allowed), route->method)) {
                buf_separate(allowed, ", ");
                buf_puts(allowed, str_eq(route->method, "GET") ? "GET, HEAD" : route->method);
            }
        }
    return NULL;
}

static void refuse_route(struct web_request *request, const char *allowed)
{
    const char *path = str_excerpt(request->arena, request->path, QUOTE_LIMIT);
    if (!*allowed) {
        web_refuse(request, 404, "There is nothing at %s. Check the path.", path);
        return;
    }
    web_add_header(request, "Allow", allowed);
    web_refuse(request, 405, "%s does not take %s. Use %s.", path,
               str_excerpt(request->arena, request->method, QUOTE_LIMIT), allowed);
}

static size_t body_limit(const struct web_request *request, const struct web_route *route)
{
    size_t limit = route->body_limit ? route->body_limit : WEB_BODY_LIMIT;
    return request->has_token ? limit : MIN(limit, WEB_OPEN_BODY_LIMIT);
}

static void refuse_size(struct web_request *request, const struct web_route *route)
{
    web_refuse(request, 413, "The request's body is over the limit of %zu bytes. Send less.",
               body_limit(request, route));
}

void web_admit(struct web_exchange *exchange)
{
    struct web_request *request = &exchange->request;
    enum web_verdict verdict = exchange->verdict = judge(exchange);
    request->has_token = verdict == WEB_BY_BEARER || verdict == WEB_BY_COOKIE;
    if (request->has_token)
        exchange->client->is_served = exchange->client->is_known = true;

    struct buf methods = {0};
    const struct web_route *route = find_route(exchange, &methods);
    const char *allowed = buf_finish(&methods, request->arena);
    const char *length = web_header(request, "Content-Length");
    bool is_foreign = verdict == WEB_FOREIGN_HOST || verdict == WEB_FOREIGN_ORIGIN;
    bool is_open = route && (route->flags & WEB_OPEN);
    if (is_foreign || !(request->has_token || is_open))
        refuse_entry(request, verdict);
    else if (!route)
        refuse_route(request, allowed);
    else if (length && strtoull(length, NULL, 10) > body_limit(request, route))
        refuse_size(request, route);
    else
        exchange->route = route;
}

/* The library cannot reply in the midst of a body, so the rest of one too large is dropped. */
void web_take_body(struct web_exchange *exchange, const char *bytes, size_t length)
{
    if (exchange->is_too_large || !exchange->route)
        return;
    if (exchange->body.length + length > body_limit(&exchange->request, exchange->route)) {
        exchange->is_too_large = true;
        buf_release(&exchange->body);
        return;
    }
    buf_add(&exchange->body, bytes, length);
    web_client_allow_for(exchange->client, length);
}

void web_dispatch(struct web_exchange *exchange)
{
    struct web_request *request = &exchange->request;
    if (!exchange->route || exchange->has_replied)
        return;
    if (exchange->is_too_large) {
        refuse_size(request, exchange->route);
        return;
    }
    request->body = buf_text(&exchange->body);
    request->body_length = exchange->body.length;

    /* The time that a handler takes does not count against the client. */
    exchange->client->deadline_ms = 0;
    libmicrohttpd.MHD_set_connection_option(exchange->connection, MHD_CONNECTION_OPTION_TIMEOUT,
                                            0U);
    exchange->route->handle(request);
    libmicrohttpd.MHD_set_connection_option(exchange->connection, MHD_CONNECTION_OPTION_TIMEOUT,
                                            (unsigned)WEB_IDLE_LIMIT_S);
}
