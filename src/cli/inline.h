/* The text of one Markdown block, gathered from md4c's spans, with marks for their styles. */
#ifndef CLI_INLINE_H
#define CLI_INLINE_H

#include <md4c.h>
#include <stdbool.h>

#include "base/buf.h"

/* Start from zeros. The caller takes `text` at the end of each block. */
struct inline_text {
    struct buf text;
    bool has_colour;                /* without it, code and deletions keep their punctuation */
    const char *block_style;        /* marks for the whole block, or NULL */
    unsigned open[MD_SPAN_DEL + 1]; /* how many spans of each type we are inside */
    size_t link_start;
};

/* Sets the marks under which the spans that follow are drawn. NULL is none. */
void inline_set_style(struct inline_text *line, const char *style);

void inline_enter(struct inline_text *line, MD_SPANTYPE type);
void inline_leave(struct inline_text *line, MD_SPANTYPE type, const void *detail);
void inline_add(struct inline_text *line, MD_TEXTTYPE type, const char *text, size_t length);

#endif
