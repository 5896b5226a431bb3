/*
 * What install has done, in `install/` of the home folder. A file's receipt and backup always go
 * together: the backup is what uninstall should leave while the file is as install last wrote it.
 */
#ifndef SETUP_RECORD_H
#define SETUP_RECORD_H

#include "setup/document.h"
#include "setup/host.h"

struct record {
    struct arena *arena;
    const char *folder;

    /*
     * Receipts: {host, file, program, written, existed, replaced, folders}. `written` is a digest,
     * `replaced` names the entries swapped for ours, and `folders` were made, deepest first.
     */
    json_t *receipts;
};

/* A record that is absent or damaged is empty. One from a later version is refused. */
struct record *record_load(struct arena *arena, const char *home, struct error *err);

/* The receipt for a host's file, or NULL. */
json_t *record_find(const struct record *record, const struct host *host, const char *path);

/* Whether the document is still as the receipt's install left it. */
bool record_is_current(const json_t *receipt, const struct document *document);

/* The path of a receipt's backup, which exists only if the file did. */
const char *record_backup(const struct record *record, const json_t *receipt);

/* The file as it was before install, or NULL if that is not known or there is no `receipt`. */
const struct document *record_original(const struct record *record, const json_t *receipt,
                                       const struct edit_format *format);

/* Where a host's file is now, and where it was when a variable that moves it was set. */
const char **record_files(const struct record *record, const struct host *host);

/* An edit that install is about to make. */
struct record_change {
    const struct host *host;
    const char *path;
    const struct document *document;
    const char *text;        /* what it will write */
    const char *program;     /* what the entry will start: see entry_target() */
    const json_t *replaced;  /* the names of the entries that it swaps for ours */
    struct content original; /* what uninstall should then leave */
};

/* Saves the backups and the receipt. Call it first, so that no edit is ever unrecorded. */
int record_keep(struct record *record, const struct record_change *change, struct error *err);

int record_forget(struct record *record, const json_t *receipt, bool keep_backups,
                  struct error *err);

#endif
