/* The server's life. What it does with a message is in receive.c. */
#include "mcp/server.h"

#include "mcp/request.h"
#include "os/clock.h"
#include "os/thread.h"

struct mcp_server *mcp_server_new(struct engine *engine, const char *groups, double wait_s,
                                  struct error *err)
{
    struct arena *arena = arena_new();
    struct toolset *tools = toolset_new(arena, engine, groups, err);
    if (!tools) {
        arena_free(arena);
        return NULL;
    }
    struct mcp_server *server = arena_alloc(arena, sizeof *server);
    *server =
        (struct mcp_server){.arena = arena, .engine = engine, .tools = tools, .wait_s = wait_s};
    pthread_mutex_init(&server->mutex, NULL);
    pthread_cond_init(&server->changed, NULL);
    return server;
}

static bool owes_an_answer(const struct mcp_server *server)
{
    for (const struct mcp_request *request = server->working; request; request = request->next)
        if (!request->answered && !(request->method->flags & RPC_ENDLESS))
            return true;
    return false;
}

void mcp_server_settle(struct mcp_server *server, int64_t timeout_ms)
{
    int64_t deadline = clock_steady_ms() + timeout_ms;
    pthread_mutex_lock(&server->mutex);
    while (owes_an_answer(server) && clock_steady_ms() < deadline)
        thread_wait(&server->changed, &server->mutex, deadline - clock_steady_ms());
    pthread_mutex_unlock(&server->mutex);
}

void mcp_server_free(struct mcp_server *server)
{
    pthread_mutex_lock(&server->mutex);
    for (struct mcp_request *request = server->working; request; request = request->next)
        if (request->stop == STOP_NONE)
            request->stop = STOP_INTERRUPT;
    pthread_cond_broadcast(&server->changed);
    while (server->working)
        pthread_cond_wait(&server->changed, &server->mutex);
    pthread_mutex_unlock(&server->mutex);

    pthread_cond_destroy(&server->changed);
    pthread_mutex_destroy(&server->mutex);
    arena_free(server->arena);
}
