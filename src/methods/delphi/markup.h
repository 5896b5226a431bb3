/* Turning a model's Markdown into plain text, or into HTML in which its own tags are only text. */
#ifndef METHODS_DELPHI_MARKUP_H
#define METHODS_DELPHI_MARKUP_H

#include <stdbool.h>

#include "base/arena.h"

/* A fragment. It loads nothing, and links only to web addresses. */
const char *markup_to_html(struct arena *arena, const char *markdown);
const char *markup_to_text(struct arena *arena, const char *markdown);

/* Whether it begins with http:// or https://. */
bool markup_is_web_address(const char *url, size_t length);

#endif
