#include "net/download.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "net/http.h"
#include "net/url.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/libs/libcurl.h"

enum {
    MOST_REDIRECTS = 5,
    WAIT_MS = 100,
    SILENCE_MS = 60 * 1000
};

/* One request of a download. */
struct hop {
    struct file_download *download;
    const char *name; /* the first URL, for messages */
    int fd;
    int write_errno;
    size_t received;
    int64_t heard_ms;
    const struct http_reply *reply; /* NULL until it ends */
};

static bool save(void *data, const struct http_reply *reply, const char *bytes, size_t length)
{
    struct hop *hop = data;
    hop->heard_ms = clock_steady_ms();
    if (!http_succeeded(reply))
        return true;
    hop->received += length;
    if (file_write_fd(hop->fd, bytes, length) < 0)
        hop->write_errno = errno;
    return !hop->write_errno;
}

static void finish(void *data, const struct http_reply *reply)
{
    struct hop *hop = data;
    hop->reply = reply;
}

static int cannot_save(const char *path, int cause, struct error *err)
{
    return fail_with(err, ERROR_INTERNAL,
                     "Cannot save the download as %s: %s. Check the folder's permissions and free "
                     "space.",
                     path, strerror(cause));
}

static int await_reply(struct loop *loop, struct hop *hop, struct error *err)
{
    const struct file_download *download = hop->download;
    while (!hop->reply) {
        loop_wait(loop, WAIT_MS);
        if (hop->write_errno)
            return cannot_save(download->path, hop->write_errno, err);
        if (!download->on_progress(download->data, hop->received))
            return fail_with(err, ERROR_UPSTREAM, "The download of %s was stopped.", hop->name);
        if (clock_steady_ms() - hop->heard_ms > SILENCE_MS)
            return fail_with(err, ERROR_UPSTREAM, "%s sent nothing for a minute. Try again later.",
                             hop->name);
    }
    if (hop->reply->error)
        return fail_with(err, ERROR_UPSTREAM, "Cannot download %s. %s", hop->name,
                         hop->reply->error);
    int status = hop->reply->status;
    if (!http_succeeded(hop->reply) && !hop->reply->location)
        return fail_with(err, ERROR_UPSTREAM, "%s answered with HTTP %d. %s", hop->name, status,
                         status == 429 || status >= 500 ? "Try again later." : "Check the URL.");
    return 0;
}

/* `*next` becomes the URL of a redirect, or NULL if the file has come. */
static int request(struct arena *arena, struct hop hop, const char **next, struct error *err)
{
    struct http_request get = {.url = hop.download->url, .limit = hop.download->limit};
    struct http_handler handler = {.on_data = save, .on_end = finish, .data = &hop};
    struct loop *loop = loop_new();
    hop.heard_ms = clock_steady_ms();
    struct http *http = http_start(loop, &get, &handler, err);
    int status = http ? await_reply(loop, &hop, err) : -1;
    if (status == 0)
        *next = arena_strdup(arena, hop.reply->location);
    http_free(http);
    loop_free(loop);
    return status;
}

static int follow(struct arena *arena, struct file_download *download, int fd, struct error *err)
{
    struct hop hop = {.download = download, .name = url_display(arena, download->url), .fd = fd};
    const char *next;
    for (int redirects = 0; request(arena, hop, &next, err) == 0; redirects++) {
        if (!next)
            return fsync(fd) < 0 ? cannot_save(download->path, errno, err) : 0;
        if (redirects == MOST_REDIRECTS || !url_is_valid(next) ||
            (url_is_secure(download->url) && !url_is_secure(next)))
            return fail_with(err, ERROR_UPSTREAM,
                             "%s redirects too often, or to an unsafe place (%s). Use another "
                             "source.",
                             hop.name, url_display(arena, next));
        download->url = next;
    }
    return -1;
}

int download_file(struct arena *arena, struct file_download *download, struct error *err)
{
    int fd = open(download->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd < 0)
        return cannot_save(download->path, errno, err);
    int status = follow(arena, download, fd, err);
    close(fd);
    if (status < 0)
        unlink(download->path);
    return status;
}

const char *download_link(struct arena *arena, const char *page_url, const char *link)
{
    struct error ignored;
    if (dynamic_need(&libcurl_library, &ignored) < 0)
        return NULL;
    CURLU *url = must(libcurl.curl_url());
    char *whole = NULL;
    if (!libcurl.curl_url_set(url, CURLUPART_URL, page_url, 0) &&
        !libcurl.curl_url_set(url, CURLUPART_URL, link, 0))
        libcurl.curl_url_get(url, CURLUPART_URL, &whole, 0);
    const char *copy = arena_strdup(arena, whole);
    libcurl.curl_free(whole);
    libcurl.curl_url_cleanup(url);
    return copy;
}
