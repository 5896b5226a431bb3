/* Messages between agents. Callers hold the write lock, so what they read stays true. */
#ifndef STORE_MESSAGES_H
#define STORE_MESSAGES_H

#include "base/json.h"
#include "store/store.h"

struct message_record {
    const char *recipient;
    const char *route;                    /* the agent and folder at each end */
    const char *sender_agent, *sender_id; /* both NULL if the sender is no known session */
    const char *text;
    int64_t sent_ms;
};

int messages_insert(struct store *store, const struct message_record *message, struct error *err);

/* Those that wait for a session, oldest first: [{id, sender_agent, sender_id, text, sent_ms}]. */
json_t *messages_waiting(struct store *store, struct arena *arena, const char *recipient,
                         struct error *err);

/*
 * What has gone between this message's two sessions after a time, oldest first: [{sent_ms}]. A
 * session takes over the count of those that were at its end of the route and are no longer among
 * `live_ids`, a text, so that neither /clear nor a restart brings a fresh allowance.
 */
json_t *messages_sent(struct store *store, struct arena *arena,
                      const struct message_record *message, const char *live_ids, int64_t after_ms,
                      struct error *err);

/* Marks one as handed over, which removes its text. */
int messages_hand_over(struct store *store, int64_t id, int64_t streak, struct error *err);

/* Undoes that. */
int messages_put_back(struct store *store, int64_t id, const char *text, struct error *err);

/* The streak with which the session's latest message was handed over, or 0. */
int messages_streak(struct store *store, const char *recipient, int64_t *streak, struct error *err);

/* Removes all that were sent before a time. */
int messages_expire(struct store *store, int64_t before_ms, struct error *err);

#endif
