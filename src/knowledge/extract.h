/* The text of a document: plain text, Markdown, source code, PDF or DOCX. */
#ifndef KNOWLEDGE_EXTRACT_H
#define KNOWLEDGE_EXTRACT_H

#include <stdbool.h>

#include "base/arena.h"
#include "base/buf.h"
#include "base/error.h"

/* Of a file, and of what it unpacks to. */
#define DOCUMENT_LIMIT (100 * MIB)

enum layout {
    LAYOUT_PROSE,
    LAYOUT_MARKDOWN, /* a DOCX comes out this way too, with its headings marked */
    LAYOUT_CODE,
};

struct extracted {
    const char *text; /* with its line breaks and indentation */
    enum layout layout;
    bool has_pages; /* a form feed ends each page, and line numbers mean nothing to the reader */
    bool has_lines; /* its lines are the file's own, so they can be cited */
    const char *notice; /* a sentence on what could not be read, or NULL */
};

/* A scanned, password-protected, damaged, binary, empty or oversized file has its own error. */
int extract_file(struct arena *arena, const char *path, struct extracted *document,
                 struct error *err);

/* Whether a file that starts with the few KiB in `head` looks like a document at all. */
bool extract_is_worth_trying(const char *path, const struct buf *head);

#endif
