#include "net/url.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <string.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/buf.h"

static bool has_scheme(const char *url, const char *scheme)
{
    return url && !strncasecmp(url, scheme, strlen(scheme));
}

/* The host as libcurl will read it, to be freed with curl_free(), or NULL. */
static char *host_of(const char *url)
{
    if (!has_scheme(url, "http://") && !url_is_secure(url))
        return NULL;
    char *host = NULL;
    CURLU *parsed = must(curl_url());
    if (curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK)
        curl_url_get(parsed, CURLUPART_HOST, &host, 0);
    curl_url_cleanup(parsed);
    return host;
}

bool url_is_valid(const char *url)
{
    char *host = host_of(url);
    bool valid = host != NULL;
    curl_free(host);
    return valid;
}

bool url_is_secure(const char *url)
{
    return has_scheme(url, "https://");
}

static bool is_loopback(char *host)
{
    if (*host == '[') {
        struct in6_addr address;
        host[strcspn(host, "]")] = '\0';
        return inet_pton(AF_INET6, host + 1, &address) == 1 && IN6_IS_ADDR_LOOPBACK(&address);
    }
    unsigned char octets[4];
    if (inet_pton(AF_INET, host, octets) == 1)
        return octets[0] == 127;
    const char *dot = strrchr(host, '.');
    return !strcasecmp(dot ? dot + 1 : host, "localhost");
}

bool url_is_loopback(const char *url)
{
    char *host = host_of(url);
    bool loopback = host && is_loopback(host);
    curl_free(host);
    return loopback;
}

const char *url_display(struct arena *arena, const char *url)
{
    const char *slashes = strstr(url, "://");
    const char *start = slashes ? slashes + strlen("://") : url, *host = start;
    /* A password with a slash in it is one reason why a URL may not parse. */
    size_t reach = url_is_valid(url) ? strcspn(start, "/?#") : strlen(start);
    for (size_t i = 0; i < reach; i++)
        if (start[i] == '@')
            host = start + i + 1;
    return arena_printf(arena, "%.*s%.*s", (int)(start - url), url, (int)strcspn(host, "?#"), host);
}

const char *url_append(struct arena *arena, const char *base, const char *path)
{
    size_t length = strcspn(base, "?#");
    const char *query = base + length + (base[length] == '?');
    size_t query_length = strcspn(query, "#");
    while (length && base[length - 1] == '/')
        length--;

    struct buf url = {0};
    buf_add(&url, base, length);
    buf_puts(&url, path);
    if (query_length) {
        buf_putc(&url, strchr(path, '?') ? '&' : '?');
        buf_add(&url, query, query_length);
    }
    return buf_finish(&url, arena);
}

const char *url_escape(struct arena *arena, const char *text)
{
    return arena_defer(arena, curl_free, must(curl_easy_escape(NULL, text, 0)));
}
