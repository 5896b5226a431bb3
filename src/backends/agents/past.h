/* What an agent CLI's own transcript says of a session. None of the conversation is taken. */
#ifndef BACKENDS_AGENTS_PAST_H
#define BACKENDS_AGENTS_PAST_H

#include "backends/agents/seat.h"

struct past {
    bool found;          /* it has a transcript */
    const char *model;   /* the one that it last spoke with, or NULL */
    int64_t tokens;      /* how long the conversation is, as its model last counted; or 0 */
    const char *problem; /* why it must not be forked: the cause and the remedy; or NULL */

    /* The running totals that the CLI will go on from, which include those of a fork's original. */
    const json_t *usage; /* in the CLI's own form, or NULL */
    double spent_usd;
};

/* The seat's arena owns all of this. Nothing is found for a CLI that cannot fork. */
struct past past_of(const struct seat *seat, const char *session);

/* A session's transcript under the CLI's `home`, or NULL. Of several, the one last written. */
const char *past_transcript(struct arena *arena, const struct agent *agent, const char *home,
                            const char *session);
const char *past_transcript_of(const struct seat *seat, const char *session);

/*
 * Of a file of JSON lines, the last line that holds the text `mark` and that `wanted` accepts, or
 * NULL. It is read from the end, since it can run to gigabytes. `path` may be NULL.
 */
const json_t *past_last(struct arena *arena, const char *path, const char *mark,
                        bool (*wanted)(const json_t *line));

/* The same for any line with the mark, and only near the end: quick even when there is none. */
const json_t *past_recent(struct arena *arena, const char *path, const char *mark);

#endif
