#include "knowledge/minilm/source.h"

#include <string.h>

#include "base/str.h"
#include "net/download.h"
#include "net/url.h"
#include "os/file.h"
#include "os/libs/libcrypto.h"
#include "os/libs/libzip.h"
#include "os/path.h"

#define INDEX_PAGE_LIMIT (16 * MIB)

/* So that a file of the wrong size is refused for its checksum, unless it is far too large. */
#define SLACK MIB

static const char *path_of(const json_t *pin)
{
    return js_str_or(pin, "path", "");
}

static size_t size_of(const json_t *pin)
{
    return (size_t)js_int(pin, "bytes", 0);
}

static bool has_checksum(const json_t *pin, const struct buf *content)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    if (!libcrypto.SHA256((const unsigned char *)buf_text(content), content->length, digest))
        return false;
    struct buf hex = {0};
    for (size_t i = 0; i < sizeof digest; i++)
        buf_printf(&hex, "%02x", digest[i]);
    bool is_same = str_eq(hex.data, js_str(pin, "sha256"));
    buf_release(&hex);
    return is_same;
}

bool source_matches(const json_t *pin, const char *path)
{
    struct buf content = {0};
    struct error ignored;
    bool matches =
        file_read(path, size_of(pin), &content, &ignored) == 0 && has_checksum(pin, &content);
    buf_release(&content);
    return matches;
}

static int wrong_checksum(const json_t *pin, enum error_kind kind, const char *origin,
                          struct error *err)
{
    return fail_with(err, kind,
                     "%s has the wrong checksum, so nothing was installed. Try again, or use "
                     "another source; its SHA-256 should be %s.",
                     origin, js_str_or(pin, "sha256", ""));
}

/* The folder may be laid out as the repository is, or hold the files side by side. */
static int copy(const struct source *source, const json_t *pin, const char *to, struct error *err)
{
    struct arena *arena = source->library->arena;
    const char *from = path_join(arena, source->folder, path_of(pin));
    if (!file_exists(from))
        from = path_join(arena, source->folder, path_name(path_of(pin)));
    if (!file_exists(from))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s has no %s. Put it there, or leave out --from to download it.",
                         source->folder, path_of(pin));
    struct buf content = {0};
    int status = file_read(from, size_of(pin) + SLACK, &content, err);
    if (status == 0 && !has_checksum(pin, &content))
        status = wrong_checksum(pin, ERROR_INVALID_INPUT, from, err);
    if (status == 0)
        status = file_write(to, content.data, content.length, err);
    buf_release(&content);
    return status;
}

struct meter {
    const struct library *library;
    const char *name;
    size_t shown_mib, total_mib; /* a file of less than one has no bar */
};

static bool show_progress(void *data, size_t received)
{
    struct meter *meter = data;
    const struct library *library = meter->library;
    size_t mib = MIN(received / MIB, meter->total_mib);
    if (mib != meter->shown_mib)
        library_progress(library, mib, meter->total_mib, "Downloading %s: %zu of %zu MiB",
                         meter->name, mib, meter->total_mib);
    meter->shown_mib = mib;
    return !library_is_stopped(library);
}

static int download(const struct source *source, const json_t *pin, const char *url, const char *to,
                    struct error *err)
{
    struct arena *arena = source->library->arena;
    struct meter meter = {source->library, path_name(to), .total_mib = size_of(pin) / MIB};
    struct file_download file = {url, to, size_of(pin) + SLACK, show_progress, &meter};
    if (download_file(arena, &file, err) < 0)
        return -1;
    if (!source_matches(pin, to))
        return wrong_checksum(pin, ERROR_UPSTREAM, url_display(arena, url), err);
    return 0;
}

int source_get_model_file(const struct source *source, const json_t *pin, const char *to,
                          struct error *err)
{
    if (source->folder)
        return copy(source, pin, to, err);
    struct arena *arena = source->library->arena;
    const char *path = arena_printf(arena, "/%s", path_of(pin));
    return download(source, pin, url_append(arena, source->repository_url, path), to, err);
}

/* The target of the page's link to a file, without its fragment, or NULL. */
static const char *find_link(struct arena *arena, const char *page, const char *file_name)
{
    while ((page = strstr(page, "href="))) {
        page += strlen("href=");
        page += strspn(page, "\"'");
        const char *link = arena_strndup(arena, page, strcspn(page, "\"'#> "));
        if (strstr(link, file_name))
            return str_replace(arena, link, "&amp;", "&");
    }
    return NULL;
}

/* Each index keeps its files where it likes, and says where on the project's page (PEP 503). */
static const char *find_wheel(const struct source *source, const json_t *pin, const char *scratch,
                              struct error *err)
{
    struct arena *arena = source->library->arena;
    const char *page_url = url_append(arena, source->index_url, "/onnxruntime/");
    struct meter meter = {.library = source->library};
    struct file_download file = {page_url, scratch, INDEX_PAGE_LIMIT, show_progress, &meter};
    if (download_file(arena, &file, err) < 0)
        return NULL;
    const char *page = file_read_text(arena, scratch, INDEX_PAGE_LIMIT, err);
    const char *link = page ? find_link(arena, page, path_of(pin)) : NULL;
    const char *url = link ? download_link(arena, file.url, link) : NULL;
    if (!url)
        error_set(err, ERROR_UPSTREAM,
                  "%s does not list %s. Set PIP_INDEX_URL to an index that has it.",
                  url_display(arena, page_url), path_of(pin));
    return url;
}

static int get_wheel(const struct source *source, const json_t *pin, const char *to,
                     struct error *err)
{
    if (source->folder)
        return copy(source, pin, to, err);
    const char *url = find_wheel(source, pin, to, err);
    return url ? download(source, pin, url, to, err) : -1;
}

/* Puts the pinned member of the archive at `path` in the archive's place. */
static int unpack(const json_t *pin, const char *path, struct error *err)
{
    struct arena *arena = arena_new();
    size_t size = size_of(pin);
    char *content = arena_alloc(arena, size);
    zip_t *archive = libzip.zip_open(path, ZIP_RDONLY, NULL);
    zip_file_t *member = archive ? libzip.zip_fopen(archive, path_of(pin), 0) : NULL;
    int status = member && libzip.zip_fread(member, content, size) == (zip_int64_t)size
                     ? file_write(path, content, size, err)
                     : fail_with(err, ERROR_INTERNAL, "Cannot unpack %s from %s. Try again.",
                                 path_of(pin), path);
    if (member)
        libzip.zip_fclose(member);
    if (archive)
        libzip.zip_discard(archive);
    arena_free(arena);
    return status;
}

int source_get_runtime(const struct source *source, const json_t *pins, const char *to,
                       struct error *err)
{
    if (dynamic_need(&libzip_library, err) < 0 ||
        get_wheel(source, js_at(pins, "wheel"), to, err) < 0)
        return -1;
    return unpack(js_at(pins, "library"), to, err);
}
