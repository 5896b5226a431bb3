/* Sending a message to a live session. */
#ifndef PEERS_SEND_H
#define PEERS_SEND_H

#include "peers/sessions.h"
#include "store/store.h"

/* Screens it, queues it, and wakes the session if it can. Fills in send_message's result. */
int send_to_session(const struct viewpoint *viewpoint, struct store *store, const char *id,
                    const char *text, json_t *result, struct error *err);

#endif
