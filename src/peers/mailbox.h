/*
 * The messages that wait for each session. They are in the store, where one transaction settles the
 * limits and who delivers what. A session with mail also has a flag, an empty file in the home
 * folder, so that a hook with nothing to deliver need not open the store.
 */
#ifndef PEERS_MAILBOX_H
#define PEERS_MAILBOX_H

#include "store/messages.h"

enum {
    MESSAGE_MOST_CHARS = 4000,
    MESSAGE_MOST_WAITING = 20,
    MESSAGE_MOST_AN_HOUR = 10,
    MESSAGE_KEPT_HOURS = 24,
};

struct mailbox {
    struct arena *arena;
    const char *home;
    const char *session;
};

/* Whether an id will do as a file's name and as an argument. NULL will not. */
bool mailbox_can_name(const char *session);

/* The sessions whose flags are up, as a NULL-ended list. */
const char **mailbox_flagged(struct arena *arena, const char *home);

/* False means that there is no mail. True is only a reason to look. */
bool mailbox_has_flag(const struct mailbox *mailbox);

/* Returns how many now wait, or refuses it by a limit. For `live_ids`, see messages_sent(). */
int mailbox_post(const struct mailbox *mailbox, struct store *store,
                 const struct message_record *message, const char *live_ids, struct error *err);

enum occasion {
    OCCASION_ANY,
    OCCASION_PROMPT,     /* `codex queue`, which passes the mail off as a prompt */
    OCCASION_STOP,       /* the end of a turn, which the mail will put off */
    OCCASION_STOP_AGAIN, /* the same, when a hook has put it off already */
};

struct delivery {
    const char *text; /* framed, for the model */
    json_t *messages;
};

/*
 * Takes the oldest messages, which no one else will then be given. NULL if there are none, if
 * messages are off, or if the settings or the store cannot be had at once: the mail then stays.
 */
const struct delivery *mailbox_take(const struct mailbox *mailbox, enum occasion occasion);

/* For a delivery that did not reach the host. */
void mailbox_put_back(const struct mailbox *mailbox, const struct delivery *delivery);

/* Whether messages are on, by the settings as they are now. Broken ones say no. */
bool mailbox_is_open(const struct mailbox *mailbox);

/* Removes every session's expired messages, and their flags. */
int mailbox_sweep(struct arena *arena, const char *home, struct store *store, struct error *err);

#endif
