/* The ways in which an attempt ends, apart from an error that the provider reports (failure.h). */
#ifndef BACKENDS_API_ENDING_H
#define BACKENDS_API_ENDING_H

#include "backends/api/reply.h"

/* Ends the attempt with an error, from which the key is removed. */
void ending_fail(struct attempt *attempt, enum status status, enum advice advice,
                 const char *format, ...) PRINTF(4);

/* A provider's words made fit to show: valid UTF-8, without the key, short and on one line. */
const char *ending_excerpt(const struct attempt *attempt, const char *words);

/* The reply is whole, and how the model stopped decides the status. */
void ending_complete(struct reply *reply);

/* The body ended before its terminal event. */
void ending_cut(struct reply *reply);

/* The transfer failed. */
void ending_fault(struct reply *reply);

void ending_too_large(struct reply *reply);
void ending_web_page(struct reply *reply);

/* The body is not of the wire's format. */
void ending_foreign(struct reply *reply);

/* `text` should have been JSON. */
void ending_unreadable(struct reply *reply, const char *text);

#endif
