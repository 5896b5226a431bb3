/* A server on loopback that gives scripted replies, one a connection, and keeps the requests. */
#ifndef TESTS_NET_SERVER_H
#define TESTS_NET_SERVER_H

#include <arpa/inet.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/buf.h"
#include "os/file.h"
#include "os/thread.h"
#include "unit.h"

#define OK_HEAD "HTTP/1.1 200 OK\r\nConnection: close\r\n"

struct server {
    const char *replies[4]; /* raw HTTP */
    size_t length;          /* of the first reply, if it holds a NUL */
    bool lingers;           /* it leaves each connection for the client to close */

    const char *url;
    struct buf heard[4];
    const char *requests[4]; /* after server_stop() */
    int fd;
    pthread_t thread;
};

static inline bool request_is_whole(const struct buf *request)
{
    const char *text = buf_text(request), *blank = strstr(text, "\r\n\r\n");
    const char *length = strcasestr(text, "content-length:");
    return blank && (!length || strlen(blank + 4) >= strtoul(strchr(length, ':') + 1, NULL, 10));
}

static inline void *server_main(void *data)
{
    struct server *server = data;
    for (size_t i = 0; i < COUNT(server->replies) && server->replies[i]; i++) {
        int fd = accept(server->fd, NULL, NULL);
        char bytes[65536];
        ssize_t got;
        while (!request_is_whole(&server->heard[i]) && (got = read(fd, bytes, sizeof bytes)) > 0)
            buf_add(&server->heard[i], bytes, (size_t)got);
        const char *reply = server->replies[i];
        file_write_fd(fd, reply, i == 0 && server->length ? server->length : strlen(reply));
        while (server->lingers && read(fd, bytes, sizeof bytes) > 0)
            continue;
        close(fd);
    }
    return NULL;
}

static inline void server_start(struct arena *arena, struct server *server)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    signal(SIGPIPE, SIG_IGN);
    server->fd = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(server->fd, (struct sockaddr *)&address, size), 0);
    assert_int_equal(listen(server->fd, 4), 0);
    assert_int_equal(getsockname(server->fd, (struct sockaddr *)&address, &size), 0);
    server->url = arena_printf(arena, "http://127.0.0.1:%d", ntohs(address.sin_port));
    server->thread = thread_start(server_main, server);
}

/* Waits until every reply has been given. */
static inline void server_stop(struct arena *arena, struct server *server)
{
    pthread_join(server->thread, NULL);
    close(server->fd);
    for (size_t i = 0; i < COUNT(server->heard); i++)
        server->requests[i] = buf_finish(&server->heard[i], arena);
}

/* `unit`, so many times over. */
static inline const char *repeated(struct arena *arena, const char *unit, size_t times)
{
    struct buf text = {0};
    while (times--)
        buf_puts(&text, unit);
    return buf_finish(&text, arena);
}

#endif
