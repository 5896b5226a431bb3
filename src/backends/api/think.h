/* Takes a leading <think>…</think> block, as local models write, out of text that is streaming. */
#ifndef BACKENDS_API_THINK_H
#define BACKENDS_API_THINK_H

#include "base/buf.h"

enum think_state {
    THINK_BEFORE,
    THINK_INSIDE,
    THINK_AFTER, /* in the white space that follows the block */
    THINK_OVER,
};

/* Start from `{0}`, and end with think_finish(). */
struct think {
    enum think_state state;
    size_t matched;  /* of the tag that is awaited */
    struct buf held; /* what may yet turn out to open a block */
};

/* Appends the answer's share of `text` to `answer`, and returns how many bytes were thought. */
size_t think_filter(struct think *think, const char *text, struct buf *answer);

/* Appends whatever was held back, unless `answer` is NULL, and releases it. */
void think_finish(struct think *think, struct buf *answer);

#endif
