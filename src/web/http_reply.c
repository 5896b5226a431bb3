/* Replies that are whole when they are made, and the headers that every reply has. */
#include <string.h>

#include "base/alloc.h"
#include "ops/job.h"
#include "web/http_exchange.h"

static const char *const standing_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "no-referrer"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
};

void web_add_header(struct web_request *request, const char *name, const char *value)
{
    js_push(web_exchange_of(request)->reply_headers, json_pack("[so]", name, js_text(value)));
}

/* The library leaves out a header that holds a line break, so none can be smuggled in. */
void web_send(struct web_exchange *exchange, int status, const char *type,
              struct MHD_Response *response)
{
    for (size_t i = 0; i < COUNT(standing_headers); i++)
        libmicrohttpd.MHD_add_response_header(response, standing_headers[i][0],
                                              standing_headers[i][1]);
    js_each (header, exchange->reply_headers)
        libmicrohttpd.MHD_add_response_header(response, js_str(header, "0"), js_str(header, "1"));
    if (type)
        libmicrohttpd.MHD_add_response_header(response, "Content-Type", type);
    if (libmicrohttpd.MHD_queue_response(exchange->connection, (unsigned)status, response) ==
        MHD_YES)
        exchange->has_replied = true;
    libmicrohttpd.MHD_destroy_response(response);
}

void web_reply(struct web_request *request, int status, const char *type, const char *body,
               size_t length)
{
    struct web_exchange *exchange = web_exchange_of(request);
    web_client_start_clock(exchange->client);
    web_client_allow_for(exchange->client, length);
    web_send(exchange, status, type,
             must(libmicrohttpd.MHD_create_response_from_buffer(length, (void *)body,
                                                                MHD_RESPMEM_MUST_COPY)));
}

void web_reply_json(struct web_request *request, int status, const json_t *body)
{
    const char *text = js_dump(request->arena, body);
    web_reply(request, status, "application/json", text, strlen(text));
}

static void reply_failure(struct web_request *request, int status, const struct error *err)
{
    web_reply_json(request, status, js_own(request->arena, job_failure(err, NULL)));
}

void web_refuse(struct web_request *request, int status, const char *format, ...)
{
    struct buf message = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&message, format, args);
    va_end(args);
    struct error err;
    error_set(&err, status < 500 ? ERROR_INVALID_INPUT : ERROR_INTERNAL, "%s",
              buf_finish(&message, request->arena));
    reply_failure(request, status, &err);
}

/* A provider's failure is no 5xx: a proxy would take that for ours, and retry at a price. */
int web_status_of(enum error_kind kind)
{
    switch (kind) {
    case ERROR_INVALID_INPUT:
    case ERROR_UNKNOWN_MODEL:
        return 400;
    case ERROR_RUN_NOT_FOUND:
        return 404;
    case ERROR_UPSTREAM:
        return 424;
    default:
        return 500;
    }
}

void web_reply_error(struct web_request *request, const struct error *err)
{
    reply_failure(request, web_status_of(err->kind), err);
}
