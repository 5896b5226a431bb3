/* Starting and ending a server, and libmicrohttpd's calls to it. */
#include <pthread.h>
#include <signal.h>

#include "os/env.h"
#include "os/libs/libcrypto.h"
#include "os/socket.h"
#include "web/http_exchange.h"
#include "web/token.h"

/* Connections that have been hung up on count with the library until their threads have ended. */
#define LEAVING_LIMIT 128
#define STACK_SIZE (2 * MIB)
#define LINGER_MS 2000

static void on_connection(void *data, struct MHD_Connection *connection, void **client,
                          enum MHD_ConnectionNotificationCode change)
{
    struct web_server *server = data;
    if (change == MHD_CONNECTION_NOTIFY_STARTED) {
        int fd =
            libmicrohttpd.MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)
                ->connect_fd;
        *client = web_clients_add(server->clients, fd);
    } else {
        web_clients_remove(server->clients, *client);
    }
}

/* A %00 would cut the text short. 0xFF is not UTF-8, so it comes out as U+FFFD. */
static size_t unescape(void *data, struct MHD_Connection *connection, char *text)
{
    (void)data;
    (void)connection;
    size_t length = libmicrohttpd.MHD_http_unescape(text);
    for (size_t i = 0; i < length; i++)
        if (!text[i])
            text[i] = '\xFF';
    return length;
}

static struct web_exchange *exchange_new(struct web_server *server,
                                         struct MHD_Connection *connection, const char *method,
                                         const char *path)
{
    struct arena *arena = arena_new();
    struct web_exchange *exchange = arena_alloc(arena, sizeof *exchange);
    *exchange = (struct web_exchange){
        .request = {.arena = arena,
                    .method = web_clean_text(arena, method),
                    .path = web_clean_text(arena, path)},
        .server = server,
        .connection = connection,
        .client =
            libmicrohttpd.MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)
                ->socket_context,
        .reply_headers = js_own(arena, json_array()),
    };
    return exchange;
}

/* Called for the headers, for each piece of the body, and once more at the end. */
static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *piece,
                                  size_t *length, void **state)
{
    (void)version;
    struct web_exchange *exchange = *state;
    if (!exchange) {
        *state = exchange = exchange_new(server, connection, method, path);
        web_admit(exchange);
        return exchange->route || exchange->has_replied ? MHD_YES : MHD_NO;
    }
    if (*length) {
        web_take_body(exchange, piece, *length);
        *length = 0;
        return MHD_YES;
    }
    web_dispatch(exchange);
    return exchange->has_replied ? MHD_YES : MHD_NO;
}

static void on_request_end(void *data, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode why)
{
    (void)data;
    (void)connection;
    struct web_exchange *exchange = *state;
    if (!exchange)
        return;
    *state = NULL;
    exchange->client->is_served = false;
    web_client_start_clock(exchange->client);
    if (!exchange->route && why == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        socket_linger(exchange->client->fd, LINGER_MS);
    buf_release(&exchange->body);
    arena_free(exchange->request.arena);
}

/* The library's threads inherit the signal mask. It takes the listener over. */
static struct MHD_Daemon *start_daemon(struct web_server *server, int listener)
{
    const struct MHD_OptionItem settings[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, WEB_CONNECTION_LIMIT + LEAVING_LIMIT, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, WEB_IDLE_LIMIT_S, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, WEB_HEAD_LIMIT, NULL},
        {MHD_OPTION_THREAD_STACK_SIZE, STACK_SIZE, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    struct MHD_Daemon *daemon = libmicrohttpd.MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        on_request, server, MHD_OPTION_ARRAY, settings, MHD_OPTION_NOTIFY_CONNECTION, on_connection,
        server, MHD_OPTION_NOTIFY_COMPLETED, on_request_end, NULL, MHD_OPTION_UNESCAPE_CALLBACK,
        unescape, NULL, MHD_OPTION_END);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return daemon;
}

struct web_server *web_server_start(const struct web_options *options, struct error *err)
{
    if (dynamic_need(&libmicrohttpd_library, err) < 0 || libcrypto_need(err) < 0)
        return NULL;
    struct socket_address address;
    if (socket_resolve(options->host, options->port, &address, err) < 0)
        return NULL;
    bool on_loopback = socket_is_loopback(&address);
    if (!on_loopback && !env_get(WEB_TOKEN_VARIABLE))
        return fail_null(err, ERROR_INVALID_INPUT,
                         "Other machines could reach %s, so the server needs a token that you "
                         "chose. Set %s, or listen on 127.0.0.1.",
                         options->host, WEB_TOKEN_VARIABLE);
    int listener = socket_listen(&address, err);
    if (listener < 0)
        return NULL;

    struct arena *arena = arena_new();
    struct web_server *server = arena_alloc(arena, sizeof *server);
    server->arena = arena;
    server->options = *options;
    server->options.port = address.port;
    server->guard = web_guard_make(arena, options->token, options->host, on_loopback);
    server->clients = web_clients_new();
    server->daemon = start_daemon(server, listener);
    if (server->daemon)
        return server;
    web_server_free(server);
    return fail_null(err, ERROR_INTERNAL,
                     "The HTTP server cannot start, for want of threads or open files. Raise "
                     "ulimit -u or ulimit -n.");
}

int web_server_port(const struct web_server *server)
{
    return server->options.port;
}

void web_server_free(struct web_server *server)
{
    if (!server)
        return;
    server->is_ending = true;
    libmicrohttpd.MHD_stop_daemon(server->daemon);
    web_clients_free(server->clients);
    arena_free(server->arena);
}
