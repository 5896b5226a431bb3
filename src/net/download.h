/* Saving a public file from the web, blocking the caller. */
#ifndef NET_DOWNLOAD_H
#define NET_DOWNLOAD_H

#include <stdbool.h>

#include "base/arena.h"
#include "base/error.h"

struct file_download {
    const char *url; /* becomes the one that the redirects led to */
    const char *path;
    size_t limit;

    /* Called often, whether or not more has come. False ends the download as a failure. */
    bool (*on_progress)(void *data, size_t received);
    void *data;
};

/*
 * Follows redirects, though never out of TLS, and gives up after a minute of silence. A failure
 * leaves no file at `path`.
 */
int download_file(struct arena *arena, struct file_download *download, struct error *err);

/* The URL that a link on the page at `page_url` leads to, or NULL if it is not well formed. */
const char *download_link(struct arena *arena, const char *page_url, const char *link);

#endif
