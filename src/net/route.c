/* How a request leaves this machine: by which proxy, and trusting which certificates. */
#include "net/transfer.h"
#include "net/url.h"
#include "os/env.h"
#include "os/file.h"

#define BUNDLE_LIMIT (16 * MIB)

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
    curl_easy_setopt(http->easy, CURLOPT_PROXY,
                     http->proxy_variable ? env_get(http->proxy_variable) : "");
}

static const char *system_bundle(void)
{
#if CURL_AT_LEAST_VERSION(7, 70, 0)
    const curl_version_info_data *built = curl_version_info(CURLVERSION_NOW);
    if (built->cainfo && file_exists(built->cainfo))
        return built->cainfo;
#endif
    return NULL;
}

static void trust_file(CURL *easy, const char *path)
{
    curl_easy_setopt(easy, CURLOPT_CAINFO, path);
    curl_easy_setopt(easy, CURLOPT_PROXY_CAINFO, path);
}

/* libcurl takes one bundle, so two are joined in memory. Returns whether that could be done. */
static bool trust_both(CURL *easy, const char *bundle, const char *extra)
{
    struct buf joined = {0};
    struct error ignored;
    bool read = bundle && file_read(bundle, BUNDLE_LIMIT, &joined, &ignored) == 0;
    buf_putc(&joined, '\n');
    read = read && file_read(extra, BUNDLE_LIMIT, &joined, &ignored) == 0;
    bool trusted = false;
#if CURL_AT_LEAST_VERSION(7, 77, 0)
    struct curl_blob blob = {joined.data, joined.length, CURL_BLOB_COPY};
    trusted = read && curl_easy_setopt(easy, CURLOPT_CAINFO_BLOB, &blob) == CURLE_OK &&
              curl_easy_setopt(easy, CURLOPT_PROXY_CAINFO_BLOB, &blob) == CURLE_OK;
#else
    (void)easy;
    (void)read;
#endif
    buf_release(&joined);
    return trusted;
}

static int set_trust(CURL *easy, struct error *err)
{
    static const char *const variables[] = {"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE",
                                            NULL};
    const char *variable = first_set(variables);
    const char *bundle = variable ? env_get(variable) : system_bundle();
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
    if (variable)
        trust_file(easy, bundle);

    /* Node passes over a missing file too. Failing a join, the system's folder stands in. */
    if (extra && file_exists(extra) && !trust_both(easy, bundle, extra)) {
        trust_file(easy, extra);
        bundle = NULL;
    }
    /* With a folder set, libcurl parses the bundle again for every connection. */
    if (folder || bundle) {
        curl_easy_setopt(easy, CURLOPT_CAPATH, folder);
        curl_easy_setopt(easy, CURLOPT_PROXY_CAPATH, folder);
    }
    return 0;
}

int transfer_route(struct http *http, struct error *err)
{
    set_proxy(http);
    bool secure_proxy = http->proxy_variable && url_is_secure(env_get(http->proxy_variable));
    return url_is_secure(http->request.url) || secure_proxy ? set_trust(http->easy, err) : 0;
}
