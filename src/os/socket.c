#include "os/socket.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/system.h"

static in_port_t *port_of(struct socket_address *address)
{
    if (address->bytes.ss_family == AF_INET6)
        return &((struct sockaddr_in6 *)&address->bytes)->sin6_port;
    return &((struct sockaddr_in *)&address->bytes)->sin_port;
}

int socket_resolve(const char *host, int port, struct socket_address *address, struct error *err)
{
    struct addrinfo *found;
    int fault = getaddrinfo(host, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (fault != 0)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "Cannot find the address of \"%s\": %s. Give one of this machine's "
                         "addresses, such as 127.0.0.1.",
                         host, gai_strerror(fault));
    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next)
        chosen = chosen->ai_next;
    *address = (struct socket_address){.host = host, .port = port, .length = chosen->ai_addrlen};
    memcpy(&address->bytes, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    *port_of(address) = htons((uint16_t)port);
    return 0;
}

bool socket_is_loopback(const struct socket_address *address)
{
    if (address->bytes.ss_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)&address->bytes)->sin6_addr);
    in_addr_t bits = ntohl(((const struct sockaddr_in *)&address->bytes)->sin_addr.s_addr);
    return bits >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

static int start_listening(int fd, struct socket_address *address)
{
    /* A server that is restarted gets its port back at once, and [::] takes IPv4 too. */
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (address->bytes.ss_family == AF_INET6)
        setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    struct sockaddr *bytes = (struct sockaddr *)&address->bytes;
    if (bind(fd, bytes, address->length) < 0 || listen(fd, SOMAXCONN) < 0 ||
        fcntl(fd, F_SETFL, O_NONBLOCK) < 0 || getsockname(fd, bytes, &address->length) < 0)
        return -1;
    address->port = ntohs(*port_of(address));
    return 0;
}

static const char *remedy(int cause)
{
    if (cause == EADDRINUSE)
        return "Stop the program that has that port, or choose another; 0 picks a free one.";
    if (cause == EACCES)
        return "Choose a port above 1023.";
    return "Give one of this machine's addresses, such as 127.0.0.1.";
}

int socket_listen(struct socket_address *address, struct error *err)
{
    int fd = system_socket(address->bytes.ss_family, SOCK_STREAM, 0);
    if (fd >= 0 && start_listening(fd, address) == 0)
        return fd;
    int cause = errno;
    if (fd >= 0)
        close(fd);
    return fail_with(err, ERROR_INTERNAL, "Cannot listen on port %d of %s: %s. %s", address->port,
                     address->host, strerror(cause), remedy(cause));
}

static bool is_end(ssize_t received)
{
    return received == 0 || (received < 0 && errno != EAGAIN && errno != EINTR);
}

bool socket_has_closed(int fd)
{
    char byte;
    return is_end(recv(fd, &byte, 1, MSG_PEEK | MSG_DONTWAIT));
}

void socket_linger(int fd, int64_t timeout_ms)
{
    shutdown(fd, SHUT_WR);
    int64_t deadline = clock_steady_ms() + timeout_ms;
    char dropped[32 * KIB];
    for (int64_t left = timeout_ms; left > 0; left = deadline - clock_steady_ms()) {
        poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, (int)left);
        if (is_end(recv(fd, dropped, sizeof dropped, MSG_DONTWAIT)))
            return;
    }
}
