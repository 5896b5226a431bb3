/* Conversations with one panellist, drawing on the project's documents. Each turn is a run. */
#ifndef METHODS_CHAT_H
#define METHODS_CHAT_H

#include "methods/method.h"

/* Each has its instructions in data/prompts/chat-MODE.md. NULL-ended. */
extern const char *const chat_modes[];

extern const struct method method_chat_begin, method_chat_continue;

/* How many messages one conversation may hold: the setting `max_messages`. */
int64_t chat_message_limit(const struct catalog *catalog);

#endif
