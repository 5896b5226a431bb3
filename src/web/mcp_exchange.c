#include "web/mcp_exchange.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "os/clock.h"
#include "os/thread.h"
#include "web/mcp_headers.h"

#define TICK_MS 100

/* After this, a stream's keep-alive comments stop proxies and clients from giving up. */
#define STREAM_AFTER_MS 1000

/* Bytes waiting, past which notifications are dropped. */
#define LAG_LIMIT (256 * KIB)

struct mcp_exchange {
    struct web_request *request; /* for the connection's thread alone */
    struct mcp_server *server;
    struct mcp_sessions *sessions;
    struct mcp_session *session, own_session;

    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t changed;
    int owners;
    struct buf events;
    bool finished;
    json_t *response; /* never changed once finished */
};

static void let_go(struct mcp_exchange *exchange)
{
    pthread_mutex_lock(&exchange->mutex);
    bool is_last = --exchange->owners == 0;
    pthread_mutex_unlock(&exchange->mutex);
    if (!is_last)
        return;
    if (exchange->sessions)
        mcp_sessions_give_back(exchange->sessions, exchange->session, clock_steady_ms());
    pthread_cond_destroy(&exchange->changed);
    pthread_mutex_destroy(&exchange->mutex);
    buf_release(&exchange->events);
    json_decref(exchange->response);
    free(exchange);
}

/* A server that is ending interrupts its runs, which is not the same as cancelling them. */
static void end_connection(void *data)
{
    struct mcp_exchange *exchange = data;
    if (!exchange->sessions && !web_is_ending(exchange->request))
        mcp_session_cancel(exchange->server, exchange->session);
    let_go(exchange);
}

struct mcp_exchange *mcp_exchange_new(struct web_request *request, struct mcp_server *server,
                                      struct mcp_sessions *sessions, struct mcp_session *session)
{
    struct mcp_exchange *exchange = xalloc(sizeof *exchange);
    *exchange = (struct mcp_exchange){.request = request,
                                      .server = server,
                                      .sessions = sessions,
                                      .session = sessions ? session : &exchange->own_session,
                                      .owners = 2};
    if (!sessions)
        exchange->own_session = *session;
    pthread_mutex_init(&exchange->mutex, NULL);
    pthread_cond_init(&exchange->changed, NULL);
    return arena_defer(request->arena, end_connection, exchange);
}

struct mcp_session *mcp_exchange_session(struct mcp_exchange *exchange)
{
    return exchange->session;
}

static void notify(void *data, const json_t *notification)
{
    struct mcp_exchange *exchange = data;
    pthread_mutex_lock(&exchange->mutex);
    if (exchange->events.length < LAG_LIMIT)
        web_event_add(&exchange->events, "message", notification);
    pthread_cond_signal(&exchange->changed);
    pthread_mutex_unlock(&exchange->mutex);
}

static void finish(void *data, const json_t *response)
{
    struct mcp_exchange *exchange = data;
    json_t *copy = json_deep_copy(response);
    pthread_mutex_lock(&exchange->mutex);
    exchange->response = copy;
    exchange->finished = true;
    pthread_cond_signal(&exchange->changed);
    pthread_mutex_unlock(&exchange->mutex);
    let_go(exchange);
}

struct mcp_channel mcp_exchange_channel(struct mcp_exchange *exchange)
{
    return (struct mcp_channel){notify, finish, exchange};
}

const json_t *mcp_exchange_response(struct mcp_exchange *exchange)
{
    pthread_mutex_lock(&exchange->mutex);
    const json_t *response = exchange->response;
    pthread_mutex_unlock(&exchange->mutex);
    return response;
}

struct news {
    bool has_events, finished;
};

/* Waits for a tick at most. Events that are not heeded do not cut the wait short. */
static struct news await_news(struct mcp_exchange *exchange, bool heeds_events)
{
    pthread_mutex_lock(&exchange->mutex);
    if (!exchange->finished && !(heeds_events && exchange->events.length))
        thread_wait(&exchange->changed, &exchange->mutex, TICK_MS);
    struct news news = {exchange->events.length > 0, exchange->finished};
    pthread_mutex_unlock(&exchange->mutex);
    return news;
}

static bool more_events(struct web_request *request, void *state, struct buf *out)
{
    (void)request;
    struct mcp_exchange *exchange = state;
    struct news news = await_news(exchange, true);
    pthread_mutex_lock(&exchange->mutex);
    buf_puts(out, buf_text(&exchange->events));
    buf_release(&exchange->events);
    pthread_mutex_unlock(&exchange->mutex);
    if (news.finished && exchange->response)
        web_event_add(out, "message", exchange->response);
    return !news.finished;
}

void mcp_exchange_reply(struct mcp_exchange *exchange, int status)
{
    struct web_request *request = exchange->request;
    bool may_stream = mcp_headers_accept_events(request);
    int64_t stream_at = clock_steady_ms() + STREAM_AFTER_MS;
    struct news news;
    bool streams;
    do {
        news = await_news(exchange, may_stream);
        streams =
            may_stream && (news.has_events || (!news.finished && clock_steady_ms() >= stream_at));
    } while (!streams && !news.finished && !web_is_abandoned(request));

    if (streams)
        web_reply_events(request, more_events, exchange);
    else if (!news.finished)
        web_refuse(request, 503, "The server is ending. Send this again once it is back.");
    else if (exchange->response)
        web_reply_json(request, status, exchange->response);
    else
        web_reply(request, 202, NULL, NULL, 0);
}
