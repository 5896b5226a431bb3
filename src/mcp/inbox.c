#include "mcp/inbox.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/str.h"
#include "mcp/rpc.h"
#include "os/clock.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct inbox {
    struct mcp_server *server;
    struct mcp_session *session;
    struct mcp_channel channel;
    int64_t next_watch_ms;

    /* Past the limit, a line is only searched for its id, and once refused it is only skipped. */
    enum {
        LINE_KEPT,
        LINE_SEARCHED,
        LINE_REFUSED
    } state;
    struct buf line;
    struct rpc_id_finder finder;
};

static void refuse_line(struct inbox *inbox)
{
    json_t *response = rpc_error(inbox->finder.id, RPC_INVALID_REQUEST,
                                 "The message is over the limit of %zu MiB. Send less, or attach "
                                 "long text as a file.",
                                 MCP_MESSAGE_LIMIT / MIB);
    inbox->channel.finish(inbox->channel.data, response);
    json_decref(response);
    json_decref(inbox->finder.id);
    inbox->finder = (struct rpc_id_finder){0};
    inbox->state = LINE_REFUSED;
}

static void add_to_line(struct inbox *inbox, const char *bytes, size_t length)
{
    if (inbox->state == LINE_KEPT && inbox->line.length + length > MCP_MESSAGE_LIMIT) {
        rpc_find_id(&inbox->finder, inbox->line.data, inbox->line.length);
        buf_release(&inbox->line);
        inbox->state = LINE_SEARCHED;
    }
    if (inbox->state == LINE_KEPT) {
        buf_add(&inbox->line, bytes, length);
    } else if (inbox->state == LINE_SEARCHED) {
        rpc_find_id(&inbox->finder, bytes, length);
        if (inbox->finder.id)
            refuse_line(inbox);
    }
}

static void end_line(struct inbox *inbox)
{
    const char *text = buf_text(&inbox->line);
    size_t start = str_starts(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    start += strspn(text + start, " \t\r");
    if (inbox->state == LINE_SEARCHED)
        refuse_line(inbox);
    else if (start < inbox->line.length)
        mcp_receive(inbox->server, inbox->session, text + start, inbox->line.length - start,
                    inbox->channel);
    buf_release(&inbox->line);
    inbox->state = LINE_KEPT;
}

static void take(struct inbox *inbox, const char *bytes, size_t length)
{
    const char *end = bytes + length, *newline;
    while ((newline = memchr(bytes, '\n', (size_t)(end - bytes)))) {
        add_to_line(inbox, bytes, (size_t)(newline - bytes));
        end_line(inbox);
        bytes = newline + 1;
    }
    add_to_line(inbox, bytes, (size_t)(end - bytes));
}

/* False if it is time to stop instead. */
static bool wait_for_input(struct inbox *inbox, int fd, int stop_fd)
{
    struct pollfd watched[] = {{fd, POLLIN, 0}, {stop_fd, POLLIN, 0}};
    for (;;) {
        int64_t now = clock_steady_ms();
        if (now >= inbox->next_watch_ms) {
            mcp_session_watch(inbox->server, inbox->session, inbox->channel);
            inbox->next_watch_ms = now + MCP_WATCH_MS;
        }
        int ready = poll(watched, COUNT(watched), (int)(inbox->next_watch_ms - now));
        if (ready > 0 || (ready < 0 && errno != EINTR))
            return ready > 0 && !watched[1].revents;
    }
}

bool mcp_inbox_read(struct mcp_server *server, struct mcp_session *session, int fd, int stop_fd,
                    struct mcp_outbox *outbox)
{
    struct inbox inbox = {
        .server = server, .session = session, .channel = mcp_outbox_channel(outbox)};
    bool ended = false;
    while (!ended && wait_for_input(&inbox, fd, stop_fd) && !mcp_outbox_is_broken(outbox)) {
        char chunk[16 * KIB];
        ssize_t got = read(fd, chunk, sizeof chunk);
        if (got > 0)
            take(&inbox, chunk, (size_t)got);
        else
            ended = got == 0 || (errno != EINTR && errno != EAGAIN);
    }
    if (ended)
        end_line(&inbox);
    buf_release(&inbox.line);
    json_decref(inbox.finder.id);
    return ended;
}
