/*
 * Reads a provider's reply into an attempt, and ends the attempt. It is given bytes and knows no
 * socket, so a transcript can stand in for a server.
 */
#ifndef BACKENDS_API_REPLY_H
#define BACKENDS_API_REPLY_H

#include "backends/api/request.h"
#include "backends/api/think.h"
#include "backends/api/transcript.h"
#include "net/http.h"
#include "net/sse.h"

/* Why the model stopped. */
enum stop {
    STOP_NONE, /* it has not said */
    STOP_END,
    STOP_LENGTH,
    STOP_WINDOW, /* the context window filled */
    STOP_PAUSE,  /* to go on from the attempt's `continuation` */
    STOP_REFUSAL,
    STOP_FILTER,
    STOP_FAULT,   /* the provider gave up, and may not next time */
    STOP_INVALID, /* the provider disowns what the model wrote */
};

/* A row of a wire's table. The last has a NULL name, and stands for every other reason. */
struct stop_name {
    const char *name;
    enum stop stop;
};

struct reply {
    struct attempt *attempt;
    const struct request *request;
    const struct http_reply *http; /* valid while bytes are being read */

    /* Set by the wire. */
    enum stop stop;
    char stop_name[64]; /* the provider's word for it */
    bool complete;      /* the terminal event has come */
    struct buf refusal;
    struct transcript transcript;

    struct sse sse;
    struct think think;
    struct buf head;   /* the first bytes, to quote when they are not what was expected */
    size_t messages;   /* how many pieces of JSON have come */
    size_t text_bytes; /* how much the wire has passed to reply_text() */
    size_t written;    /* that, with thinking and refusals */
    bool recognised;   /* one of the messages was of the wire's format */
    bool cut;          /* the bytes ended in the middle of a message */
};

/* For the driver. Neither the reply nor the request may move until reply_release(). */
void reply_init(struct reply *reply, struct attempt *attempt, const struct request *request);
void reply_feed(struct reply *reply, const struct http_reply *http, const char *bytes,
                size_t length);
void reply_end(struct reply *reply, const struct http_reply *http);
void reply_release(struct reply *reply);

/* For wires. A NULL text or name is passed over. */
void reply_text(struct reply *reply, const char *text);
void reply_thought(struct reply *reply, const char *text);
void reply_refusal(struct reply *reply, const char *text);
void reply_stop(struct reply *reply, const char *name, const struct stop_name *names);

#endif
