/*
 * A job's events for people: a board and a bar redrawn in place, or else a line for each finished
 * call and each step forward. A long job counts its finished calls and does not list them.
 */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "cli/console.h"

struct progress {
    struct console *console;
    json_t *calls;   /* each listed call's latest event */
    json_t *reached; /* the latest run_progress event, or NULL */
    size_t finished; /* calls, listed or not */
    size_t unlisted, unlisted_failures;
    size_t drawn_lines;
    int64_t drawn_at_ms;
    bool changed;
    bool stopping;
};

void progress_init(struct progress *progress, struct console *console);

/* `event` may be NULL: call it now and then, since a burst of events is drawn only once. */
void progress_update(struct progress *progress, json_t *event);

/* Says, under the board, that the job has been asked to stop. */
void progress_note_stop(struct progress *progress);

/* Leaves every call's last state on the screen. */
void progress_release(struct progress *progress);

#endif
