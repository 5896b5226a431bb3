/*
 * For the http_*.c files: the open connections. It hangs up on those that are past their deadline,
 * and makes room for new ones. Every function here may be called from any thread.
 */
#ifndef WEB_HTTP_CLIENTS_H
#define WEB_HTTP_CLIENTS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct web_clients;

struct web_client {
    int fd;
    _Atomic int64_t deadline_ms; /* on the steady clock; 0 while it is we who are slow */
    atomic_bool is_served;       /* a request of its that had the token is under way */
    atomic_bool is_known;        /* it has shown the token at some time */

    bool is_dropped; /* this and the next are the list's own */
    struct web_client *next;
};

struct web_clients *web_clients_new(void);

/* Every client must have been removed. */
void web_clients_free(struct web_clients *clients);

/*
 * Past WEB_CONNECTION_LIMIT, this hangs up on the oldest other client that never showed the token,
 * else on the oldest that is between requests, else on the new one.
 */
struct web_client *web_clients_add(struct web_clients *clients, int fd);

/* Frees the client. Call it before the descriptor is closed. */
void web_clients_remove(struct web_clients *clients, struct web_client *client);

/* Gives it WEB_TRANSFER_LIMIT_S from now, to send a request or to take a reply. */
void web_client_start_clock(struct web_client *client);

/* Puts the deadline back for that many bytes, so that a large body may take longer. */
void web_client_allow_for(struct web_client *client, size_t bytes);

#endif
