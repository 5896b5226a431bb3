/* TCP sockets, as a server needs them. */
#ifndef OS_SOCKET_H
#define OS_SOCKET_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

#include "base/error.h"

struct socket_address {
    const char *host; /* borrowed, for messages */
    int port;
    struct sockaddr_storage bytes;
    socklen_t length;
};

/* `host` is a name, or an address without brackets. A name's IPv4 address is preferred. */
int socket_resolve(const char *host, int port, struct socket_address *address, struct error *err);

bool socket_is_loopback(const struct socket_address *address);

/* A listening descriptor that closes on exec, or -1. A port of 0 becomes the one that was free. */
int socket_listen(struct socket_address *address, struct error *err);

/* Whether the other end has closed. It never waits, and takes no bytes. */
bool socket_has_closed(int fd);

/*
 * Ends our side, and drops what arrives until the other ends too or the time is up. To close with
 * bytes unread would reset the connection, which can destroy a reply that is on its way.
 */
void socket_linger(int fd, int64_t timeout_ms);

#endif
