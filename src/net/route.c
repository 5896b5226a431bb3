/* How a request leaves this machine: by which proxy, and trusting which certificates. */
#include <ctype.h>
#include <string.h>

#include "base/str.h"
#include "net/transfer.h"
#include "net/url.h"
#include "os/certificates.h"
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"
#include "os/system.h"

#define BUNDLE_LIMIT (16 * MIB)
#define CERTIFICATE_LIMIT MIB

static const char *first_set(const char *const *variables)
{
    while (*variables && !env_get(*variables))
        variables++;
    return *variables;
}

/* libcurl reads no_proxy itself, but would pass over HTTP_PROXY and send loopback to a proxy. */
static void set_proxy(struct http *http)
{
    static const char *const plain[] = {"http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY", NULL};
    static const char *const secure[] = {"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY",
                                         NULL};
    const char *url = http->request.url;
    if (!url_is_loopback(url))
        http->proxy_variable = first_set(url_is_secure(url) ? secure : plain);
    libcurl_setopt(http->easy, CURLOPT_PROXY,
                   http->proxy_variable ? env_get(http->proxy_variable) : "");
}

/* Where libcurl was built to look. For one that a package carries, that was another machine. */
struct built_in {
    const char *bundle, *folder; /* each may be NULL */
};

static struct built_in built_in_places(void)
{
#if CURL_AT_LEAST_VERSION(7, 70, 0)
    const curl_version_info_data *built = libcurl.curl_version_info(CURLVERSION_NOW);
    return (struct built_in){built->cainfo, built->capath};
#else
    return (struct built_in){0};
#endif
}

static void trust_file(CURL *easy, const char *path)
{
    libcurl_setopt(easy, CURLOPT_CAINFO, path);
    libcurl_setopt(easy, CURLOPT_PROXY_CAINFO, path);
}

/* OpenSSL looks only at names like 5ed36f99.0, which `openssl rehash` makes. */
static bool is_hashed_name(const char *name)
{
    size_t digits = strspn(name, "0123456789abcdef");
    return digits == 8 && name[digits] == '.' && isdigit((unsigned char)name[digits + 1]);
}

static bool has_certificates(struct arena *arena, const char *folder)
{
    for (const char **name = folder ? file_list(arena, folder) : NULL; name && *name; name++)
        if (is_hashed_name(*name))
            return true;
    return false;
}

/* The folders may be the system's own, whose certificates would take as long again to parse. */
static void add_folders(struct arena *arena, struct buf *joined, const char *folders)
{
    for (const char **folder = str_split(arena, folders, ':'); *folder; folder++)
        for (const char **name = file_list(arena, *folder); *name; name++) {
            if (!is_hashed_name(*name))
                continue;
            const char *text =
                file_head(arena, path_join(arena, *folder, *name), CERTIFICATE_LIMIT);
            if (!strstr(buf_text(joined), text))
                buf_printf(joined, "\n%s", text);
        }
}

static void join(struct common *common, const char *bundle, const char *extra, const char *folders)
{
    struct buf joined = {0};
    struct error ignored;
    bool read = file_read(bundle, BUNDLE_LIMIT, &joined, &ignored) == 0;
    buf_putc(&joined, '\n');
    if (!read || (extra && file_read(extra, BUNDLE_LIMIT, &joined, &ignored) < 0)) {
        buf_release(&joined);
        return;
    }
    struct arena *scratch = arena_new();
    add_folders(scratch, &joined, folders ? folders : "");
    arena_free(scratch);
    common->trusted = buf_finish(&joined, common->arena);
    common->trusted_path =
        system_memory_file(common->arena, common->trusted, strlen(common->trusted));
}

/*
 * libcurl takes one bundle, and parses it again for every connection unless it is a file with no
 * folder beside it. So all the certificates are joined. Returns whether that could be done.
 */
static bool trust_all(struct http *http, const char *bundle, const char *extra, const char *folders)
{
    struct common *common = loop_common(http->loop);
    if (!common->trusted)
        join(common, bundle, extra, folders);
    if (!common->trusted)
        return false;
    if (common->trusted_path) {
        trust_file(http->easy, common->trusted_path);
        return true;
    }
#if CURL_AT_LEAST_VERSION(7, 77, 0)
    struct curl_blob blob = {(void *)common->trusted, strlen(common->trusted), CURL_BLOB_NOCOPY};
    return libcurl_setopt(http->easy, CURLOPT_CAINFO_BLOB, &blob) == CURLE_OK &&
           libcurl_setopt(http->easy, CURLOPT_PROXY_CAINFO_BLOB, &blob) == CURLE_OK;
#else
    return false;
#endif
}

static int set_trust(struct http *http, struct error *err)
{
    static const char *const variables[] = {"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE",
                                            NULL};
    CURL *easy = http->easy;
    const char *variable = first_set(variables);
    struct built_in built_in = built_in_places();
    const char *bundle =
        variable ? env_get(variable) : certificates_bundle(http->arena, built_in.bundle);
    const char *folder = env_get("SSL_CERT_DIR"), *extra = env_get("NODE_EXTRA_CA_CERTS");
    if (variable && !file_exists(bundle))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s names %s, which does not exist. Point it at a file of PEM "
                         "certificates, or unset it.",
                         variable, bundle);
    if (variable && file_is_folder(bundle)) { /* as Python's requests allows */
        folder = bundle;
        bundle = NULL;
    }
    trust_file(easy, bundle);

    if (extra && !file_exists(extra)) /* Node passes over a missing file too */
        extra = NULL;
    if (!bundle && !folder && !extra && !has_certificates(http->arena, built_in.folder))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "This system has no certificates to check an HTTPS server against. "
                         "Install its ca-certificates package, or name a file of PEM certificates "
                         "in SSL_CERT_FILE.");
    if (bundle && (extra || folder) && trust_all(http, bundle, extra, folder)) {
        folder = NULL;
    } else if (extra) { /* the system's folder stands in for its bundle */
        trust_file(easy, extra);
        bundle = NULL;
    }
    if (folder || bundle) {
        libcurl_setopt(easy, CURLOPT_CAPATH, folder);
        libcurl_setopt(easy, CURLOPT_PROXY_CAPATH, folder);
    }
    return 0;
}

int transfer_route(struct http *http, struct error *err)
{
    set_proxy(http);
    bool secure_proxy = http->proxy_variable && url_is_secure(env_get(http->proxy_variable));
    return url_is_secure(http->request.url) || secure_proxy ? set_trust(http, err) : 0;
}
