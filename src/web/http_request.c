/* What a handler can ask of a request. */
#include <string.h>
#include <strings.h>

#include "base/str.h"
#include "base/text.h"
#include "base/utf8.h"
#include "os/socket.h"
#include "web/http_exchange.h"

const char *web_clean_text(struct arena *arena, const char *bytes)
{
    if (!bytes)
        return NULL;
    struct buf text = {0};
    utf8_repair(&text, bytes, strlen(bytes));
    return buf_finish(&text, arena);
}

static const char *look_up(struct web_request *request, enum MHD_ValueKind kind, const char *name)
{
    struct MHD_Connection *connection = web_exchange_of(request)->connection;
    return web_clean_text(request->arena,
                          libmicrohttpd.MHD_lookup_connection_value(connection, kind, name));
}

const char *web_header(struct web_request *request, const char *name)
{
    return look_up(request, MHD_HEADER_KIND, name);
}

const char *web_query(struct web_request *request, const char *name)
{
    return look_up(request, MHD_GET_ARGUMENT_KIND, name);
}

/*
 * `curl -d` calls whatever it sends a form, and fetch() calls it plain text. Those are also the
 * types that another site's page may send unasked, so a cookie is not enough for them.
 */
static bool is_sent_as_json(struct web_request *request)
{
    const char *encoding = web_header(request, "Content-Encoding");
    if (encoding && strcasecmp(encoding, "identity") != 0)
        return false;
    const char *header = web_header(request, "Content-Type");
    const char *type = header ? arena_strndup(request->arena, header, strcspn(header, "; \t")) : "";
    if (strcasecmp(type, "application/json") == 0)
        return true;
    return web_exchange_of(request)->verdict == WEB_BY_BEARER &&
           (!*type || strcasecmp(type, "application/x-www-form-urlencoded") == 0 ||
            strcasecmp(type, "text/plain") == 0);
}

/* A body may be a file as an editor saved it, with a byte order mark or in UTF-16. */
static json_t *parse_body(struct web_request *request, struct error *err)
{
    const char *text = NULL;
    if (str_starts(request->body, "\xEF\xBB\xBF") || str_starts(request->body, "\xFF\xFE") ||
        str_starts(request->body, "\xFE\xFF"))
        text = text_decode(request->arena, request->body, request->body_length, NULL);
    return js_own(request->arena, text ? js_parse(text, strlen(text), err)
                                       : js_parse(request->body, request->body_length, err));
}

json_t *web_body_object(struct web_request *request)
{
    if (!request->body_length)
        return js_own(request->arena, json_object());
    if (!is_sent_as_json(request)) {
        web_refuse(request, 415,
                   "The body must be JSON, not compressed. Send it with `Content-Type: "
                   "application/json`.");
        return NULL;
    }
    struct error err;
    json_t *body = parse_body(request, &err);
    if (json_is_object(body))
        return body;
    if (body)
        web_refuse(request, 400, "The body is JSON, but not an object. Send {\"name\": value}.");
    else
        web_refuse(request, 400, "The body is not valid JSON (%s). Send one JSON object.",
                   err.message);
    return NULL;
}

bool web_is_abandoned(struct web_request *request)
{
    struct web_exchange *exchange = web_exchange_of(request);
    return exchange->server->is_ending || socket_has_closed(exchange->client->fd);
}

bool web_is_ending(struct web_request *request)
{
    return web_exchange_of(request)->server->is_ending;
}
