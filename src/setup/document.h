/* A settings file that is to be edited in place: a host's, or consult's own. */
#ifndef SETUP_DOCUMENT_H
#define SETUP_DOCUMENT_H

#include "base/edit.h"
#include "base/text.h"
#include "os/user_file.h"

/* Claude Code keeps each project's history in the same file as its servers. */
#define DOCUMENT_LIMIT (64 * MIB)

/* How often to start an edit afresh, when the file changes between the reading and the writing. */
enum {
    DOCUMENT_ATTEMPTS = 5
};

struct document {
    struct arena *arena;
    const struct edit_format *format;
    const char *name; /* for people, with the home directory as `~` */
    struct user_file file;
    struct text_form form;
    const char *text;
    json_t *root;
};

/* What a file holds. NULL `bytes` stands for no file. */
struct content {
    const char *bytes;
    size_t length;
};

/* Waits until no other consult is editing, and keeps them out for as long as the arena lives. */
int document_lock(struct arena *arena, const char *home, struct error *err);

/* A file that is absent is an empty document. Errors name the file. */
struct document *document_open(struct arena *arena, const char *path,
                               const struct edit_format *format, struct error *err);

/* edit_update() on `text`, which began as the document's. NULL text passes an earlier error on. */
const char *document_edit(const struct document *document, const char *text,
                          const char *const *keys, const json_t *value, struct error *err);

/* As it was read. */
struct content document_content(const struct document *document);

/* `text` in the document's own encoding. */
struct content document_encode(const struct document *document, const char *text);

bool content_eq(struct content a, struct content b);

int document_check_writable(const struct document *document, struct error *err);

/* Makes any missing folders. It gives USER_FILE_CHANGED, with an error, if it was overtaken. */
int document_save(const struct document *document, struct content content, struct error *err);

#endif
