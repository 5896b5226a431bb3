/* How messages are put before a model: as a peer's words, in a frame that they cannot leave. */
#ifndef PEERS_FRAME_H
#define PEERS_FRAME_H

#include "base/json.h"

/*
 * The text for as many of the rows of messages_waiting() as a host will pass on whole, and always
 * the first. `count` is set to how many that is. `is_prompt` says that Codex will take it as typed
 * by the user, and act on the mentions in it.
 */
const char *frame_messages(struct arena *arena, const json_t *messages, bool is_prompt,
                           size_t *count);

/* The text without control characters and invisible ones, but for line breaks and tabs. */
const char *frame_visible(struct arena *arena, const char *text);

#endif
