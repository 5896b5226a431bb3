/*
 * Turning a model's Markdown into plain text, or into HTML in which its own tags are only text.
 * Markdown that is too large or too tangled to convert quickly is given as it was written.
 */
#ifndef METHODS_MARKUP_H
#define METHODS_MARKUP_H

#include <stdbool.h>

#include "base/arena.h"
#include "base/buf.h"

/*
 * A fragment that loads nothing and links only to web addresses; an image becomes a link. `#` is
 * a heading of `top_level`, so that the text's headings can stay beneath a page's own.
 */
const char *markup_to_html(struct arena *arena, const char *markdown, unsigned top_level);
const char *markup_to_text(struct arena *arena, const char *markdown);

/* Adds text so that it stays text, between tags or in an attribute in double quotes. */
void markup_escape(struct buf *out, const char *text, size_t length);

/* Whether it begins with http:// or https://. */
bool markup_is_web_address(const char *url, size_t length);

#endif
