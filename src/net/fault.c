/* libcurl's failures, as a cause and a remedy. */
#include <string.h>

#include "base/str.h"
#include "base/utf8.h"
#include "net/transfer.h"
#include "net/url.h"
#include "os/env.h"

enum {
    PROXY_WANTS_PASSWORD = 407
};

struct explanation {
    enum http_fault fault;
    const char *cause; /* the URL follows it */
    const char *remedy;
};

static const char *connection_remedy(const struct http *http)
{
    if (url_is_loopback(http->request.url))
        return "Is the local server running, and on that port?";
    if (http->proxy_variable)
        return arena_printf(http->arena, "Check the URL, the network and the proxy in %s.",
                            http->proxy_variable);
    return "Check the URL and the network.";
}

static struct explanation explain_tunnel(const struct http *http, long status)
{
    const char *remedy = status == PROXY_WANTS_PASSWORD
                             ? "Put the proxy's user name and password in %s."
                             : "Check %s, or list the host in NO_PROXY.";
    return (struct explanation){status >= 500 ? HTTP_FAULT_PASSING : HTTP_FAULT_LASTING,
                                "The proxy would not connect to",
                                arena_printf(http->arena, remedy, http->proxy_variable)};
}

static struct explanation explain_result(const struct http *http, CURLcode result)
{
    switch (result) {
    case CURLE_PEER_FAILED_VERIFICATION:
        return (struct explanation){
            HTTP_FAULT_LASTING, "No trusted certificate was shown by",
            "If your network or server has its own certificate authority, put that authority's "
            "certificate in a file and name it in SSL_CERT_FILE."};
    case CURLE_SSL_CACERT_BADFILE:
        return (struct explanation){
            HTTP_FAULT_LASTING, "No certificates could be loaded to check",
            "SSL_CERT_FILE, CURL_CA_BUNDLE, REQUESTS_CA_BUNDLE and NODE_EXTRA_CA_CERTS must each "
            "be unset or name a file of PEM certificates."};
    case CURLE_URL_MALFORMAT:
        return (struct explanation){HTTP_FAULT_LASTING, "No request can be made to",
                                    "Correct the URL in the settings."};
    case CURLE_SSL_CONNECT_ERROR:
        return (struct explanation){HTTP_FAULT_PASSING, "The TLS handshake failed with",
                                    "If the server speaks plain HTTP, begin its URL with http://."};
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
        return (struct explanation){HTTP_FAULT_PASSING, "No connection could be made to",
                                    connection_remedy(http)};
    case CURLE_OPERATION_TIMEDOUT:
        return (struct explanation){HTTP_FAULT_TIMEOUT, "Time ran out waiting for",
                                    connection_remedy(http)};
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_WEIRD_SERVER_REPLY:
    case CURLE_BAD_CONTENT_ENCODING:
    case CURLE_OUT_OF_MEMORY: /* how libcurl refuses a header of over 100 KiB */
        return (struct explanation){HTTP_FAULT_BAD_REPLY, "No readable HTTP reply came from",
                                    "Check the URL's scheme and port."};
    default:
        return (struct explanation){HTTP_FAULT_PASSING,
                                    "The connection was cut before the end of "
                                    "the reply from",
                                    "Try again."};
    }
}

/* libcurl's own words, which may quote a certificate, or the proxy's URL with its password. */
static const char *detail_of(const struct http *http, CURLcode result)
{
    const char *words = *http->detail ? http->detail : libcurl.curl_easy_strerror(result);
    words = utf8_repaired(http->arena, words);
    if (http->proxy_variable)
        words =
            str_replace(http->arena, words, env_get(http->proxy_variable), http->proxy_variable);
    return str_excerpt(http->arena, words, CURL_ERROR_SIZE);
}

void transfer_explain(struct http *http, CURLcode result)
{
    long tunnel = 0;
    libcurl_getinfo(http->easy, CURLINFO_HTTP_CONNECTCODE, &tunnel);
    struct explanation why =
        tunnel >= 300 ? explain_tunnel(http, tunnel) : explain_result(http, result);
    http->reply.fault = why.fault;
    http->reply.error = arena_printf(http->arena, "%s %s (%s). %s", why.cause,
                                     url_display(http->arena, http->request.url),
                                     detail_of(http, result), why.remedy);
}

void transfer_too_large(struct http *http, size_t limit)
{
    http->reply.fault = HTTP_FAULT_BAD_REPLY;
    http->reply.error = arena_printf(
        http->arena, "The reply from %s is larger than %zu MiB, so it was refused. Check the URL.",
        url_display(http->arena, http->request.url), limit / MIB);
}

void transfer_headers_too_large(struct http *http, size_t limit)
{
    http->reply.fault = HTTP_FAULT_BAD_REPLY;
    http->reply.error = arena_printf(
        http->arena,
        "The reply from %s has over %zu KiB of headers, so it was refused. Check the URL.",
        url_display(http->arena, http->request.url), limit / KIB);
}
