#include "backends/api/think.h"

#include <stdbool.h>
#include <string.h>

static const char opening[] = "<think>", closing[] = "</think>";

static bool is_space(char byte)
{
    return strchr(" \t\r\n", byte) != NULL;
}

void think_finish(struct think *think, struct buf *answer)
{
    if (answer && think->held.length)
        buf_add(answer, think->held.data, think->held.length);
    buf_release(&think->held);
    think->state = THINK_OVER;
}

static const char *seek_opening(struct think *think, const char *text, struct buf *answer)
{
    for (; *text && think->state == THINK_BEFORE; text++) {
        buf_putc(&think->held, *text);
        if (*text == opening[think->matched])
            think->matched++;
        else if (think->matched || !is_space(*text))
            think_finish(think, answer);
        if (!opening[think->matched]) {
            buf_release(&think->held);
            *think = (struct think){.state = THINK_INSIDE};
        }
    }
    return text;
}

static const char *seek_closing(struct think *think, const char *text)
{
    for (; *text && think->state == THINK_INSIDE; text++) {
        think->matched = *text == closing[think->matched] ? think->matched + 1 : *text == '<';
        if (!closing[think->matched])
            think->state = THINK_AFTER;
    }
    return text;
}

size_t think_filter(struct think *think, const char *text, struct buf *answer)
{
    const char *thought = seek_opening(think, text, answer);
    text = seek_closing(think, thought);
    size_t thought_bytes = (size_t)(text - thought);
    while (think->state == THINK_AFTER && *text && is_space(*text))
        text++;
    if (*text) {
        think->state = THINK_OVER;
        buf_puts(answer, text);
    }
    return thought_bytes;
}
