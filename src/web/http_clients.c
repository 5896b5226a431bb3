#include "web/http_clients.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "base/alloc.h"
#include "os/clock.h"
#include "os/thread.h"
#include "web/http.h"

#define SWEEP_MS 1000

struct web_clients {
    pthread_t sweeper;
    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t changed;
    struct web_client *newest;
    bool is_ending;
};

/* The connection's own thread sees the end of its socket, and cleans up. */
static void drop(struct web_client *client)
{
    client->is_dropped = true;
    shutdown(client->fd, SHUT_RDWR);
}

static void *sweep(void *data)
{
    struct web_clients *clients = data;
    pthread_mutex_lock(&clients->mutex);
    while (!clients->is_ending) {
        int64_t now = clock_steady_ms();
        for (struct web_client *client = clients->newest; client; client = client->next) {
            int64_t deadline = client->deadline_ms;
            if (deadline && deadline < now)
                drop(client);
        }
        thread_wait(&clients->changed, &clients->mutex, SWEEP_MS);
    }
    pthread_mutex_unlock(&clients->mutex);
    return NULL;
}

struct web_clients *web_clients_new(void)
{
    struct web_clients *clients = xalloc(sizeof *clients);
    pthread_mutex_init(&clients->mutex, NULL);
    pthread_cond_init(&clients->changed, NULL);
    clients->sweeper = thread_start(sweep, clients);
    return clients;
}

void web_clients_free(struct web_clients *clients)
{
    pthread_mutex_lock(&clients->mutex);
    clients->is_ending = true;
    pthread_cond_signal(&clients->changed);
    pthread_mutex_unlock(&clients->mutex);
    pthread_join(clients->sweeper, NULL);
    pthread_cond_destroy(&clients->changed);
    pthread_mutex_destroy(&clients->mutex);
    free(clients);
}

/* Call it with the mutex held. */
static void make_room(struct web_client *newcomer)
{
    struct web_client *stranger = NULL, *resting = newcomer;
    int others = 0;
    for (struct web_client *client = newcomer->next; client; client = client->next) {
        if (client->is_dropped)
            continue;
        others++;
        if (!client->is_known)
            stranger = client;
        else if (!client->is_served)
            resting = client;
    }
    if (others >= WEB_CONNECTION_LIMIT)
        drop(stranger ? stranger : resting);
}

struct web_client *web_clients_add(struct web_clients *clients, int fd)
{
    struct web_client *client = xalloc(sizeof *client);
    client->fd = fd;
    web_client_start_clock(client);
    pthread_mutex_lock(&clients->mutex);
    client->next = clients->newest;
    clients->newest = client;
    make_room(client);
    pthread_mutex_unlock(&clients->mutex);
    return client;
}

void web_clients_remove(struct web_clients *clients, struct web_client *client)
{
    pthread_mutex_lock(&clients->mutex);
    struct web_client **link = &clients->newest;
    while (*link != client)
        link = &(*link)->next;
    *link = client->next;
    pthread_mutex_unlock(&clients->mutex);
    free(client);
}

void web_client_start_clock(struct web_client *client)
{
    client->deadline_ms = clock_steady_ms() + (int64_t)WEB_TRANSFER_LIMIT_S * 1000;
}

void web_client_allow_for(struct web_client *client, size_t bytes)
{
    client->deadline_ms += (int64_t)(bytes * 1000 / WEB_SLOWEST_BYTES_PER_S);
}
