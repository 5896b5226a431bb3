#include "web/mcp_sessions.h"

#include <pthread.h>
#include <stdio.h>

#include "web/token.h"

struct slot {
    struct mcp_session session; /* first, so that a session leads back to its slot */
    char id[80];                /* empty while the slot has no session that can be taken */
    size_t users;
    int64_t used_ms;
};

struct mcp_sessions {
    pthread_mutex_t mutex;
    struct slot slots[MCP_SESSION_LIMIT];
};

static void release(void *data)
{
    struct mcp_sessions *sessions = data;
    pthread_mutex_destroy(&sessions->mutex);
}

struct mcp_sessions *mcp_sessions_new(struct arena *arena)
{
    struct mcp_sessions *sessions = arena_alloc(arena, sizeof *sessions);
    pthread_mutex_init(&sessions->mutex, NULL);
    return arena_defer(arena, release, sessions);
}

static struct slot *most_dispensable(struct mcp_sessions *sessions)
{
    struct slot *oldest = NULL;
    for (struct slot *slot = sessions->slots; slot < sessions->slots + MCP_SESSION_LIMIT; slot++) {
        if (slot->users)
            continue;
        if (!*slot->id)
            return slot;
        if (!oldest || slot->used_ms < oldest->used_ms)
            oldest = slot;
    }
    return oldest;
}

const char *mcp_sessions_add(struct mcp_sessions *sessions, struct arena *arena,
                             const struct mcp_session *settled, int64_t now_ms)
{
    const char *id = web_token_new(arena);
    pthread_mutex_lock(&sessions->mutex);
    struct slot *slot = most_dispensable(sessions);
    if (slot) {
        *slot = (struct slot){.session = *settled, .used_ms = now_ms};
        snprintf(slot->id, sizeof slot->id, "%s", id);
    }
    pthread_mutex_unlock(&sessions->mutex);
    return slot ? id : NULL;
}

static struct slot *find(struct mcp_sessions *sessions, const char *id, int64_t now_ms)
{
    for (struct slot *slot = sessions->slots; slot < sessions->slots + MCP_SESSION_LIMIT; slot++)
        if (*slot->id && web_token_matches(slot->id, id))
            return slot->users || now_ms - slot->used_ms < MCP_SESSION_IDLE_MS ? slot : NULL;
    return NULL;
}

struct mcp_session *mcp_sessions_take(struct mcp_sessions *sessions, const char *id, int64_t now_ms)
{
    pthread_mutex_lock(&sessions->mutex);
    struct slot *slot = find(sessions, id, now_ms);
    if (slot)
        slot->users++;
    pthread_mutex_unlock(&sessions->mutex);
    return slot ? &slot->session : NULL;
}

void mcp_sessions_give_back(struct mcp_sessions *sessions, struct mcp_session *session,
                            int64_t now_ms)
{
    struct slot *slot = (struct slot *)session;
    pthread_mutex_lock(&sessions->mutex);
    slot->users--;
    slot->used_ms = now_ms;
    pthread_mutex_unlock(&sessions->mutex);
}

void mcp_sessions_end(struct mcp_sessions *sessions, struct mcp_session *session)
{
    struct slot *slot = (struct slot *)session;
    pthread_mutex_lock(&sessions->mutex);
    *slot->id = '\0';
    pthread_mutex_unlock(&sessions->mutex);
}
