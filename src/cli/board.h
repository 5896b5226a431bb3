/* The live lines of a job: one for each call, with its state, tokens, time and cost. */
#ifndef CLI_BOARD_H
#define CLI_BOARD_H

#include "base/json.h"

/*
 * `calls` is an array of each call's latest event. Gives at most `height` lines of at most `width`
 * columns. When there are more calls than lines, those at work come first and the rest are counted.
 */
const char *board_draw(struct arena *arena, const json_t *calls, size_t width, size_t height);

/* A run_progress event as a bar and its message, on one line without its line break. */
const char *board_bar(struct arena *arena, const json_t *event, size_t width);

/* One finished call as a plain line, without its line break, for where there is no board. */
const char *board_report(struct arena *arena, const json_t *call);

#endif
