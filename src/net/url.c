#include "net/url.h"

#include <arpa/inet.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/buf.h"
#include "os/libs/libcurl.h"

static bool has_scheme(const char *url, const char *scheme)
{
    return url && !strncasecmp(url, scheme, strlen(scheme));
}

/* The length of the name or bracketed address that `host` begins with, or 0. */
static size_t host_length(const char *host)
{
    if (*host != '[')
        return strcspn(host, ":/?#@[]{}()<>\\!$%&*+,;=^`'\"");
    size_t digits = strspn(host + 1, "0123456789abcdefABCDEF:.");
    const char *end = host + 1 + digits;
    if (*end == '%')
        end += strcspn(end, "]/?#@"); /* a zone */
    return digits && *end == ']' ? (size_t)(end + 1 - host) : 0;
}

static bool has_space_or_control(const char *text)
{
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        if (*byte <= ' ' || *byte == 0x7F)
            return true;
    return false;
}

static const char *host_start(const char *url)
{
    const char *start = strstr(url, "://") + strlen("://");
    const char *at = memchr(start, '@', strcspn(start, "/?#"));
    return at ? at + 1 : start;
}

/* Every start checks the URLs in the settings, so this must not cost the loading of libcurl. */
bool url_is_valid(const char *url)
{
    if ((!has_scheme(url, "http://") && !url_is_secure(url)) || has_space_or_control(url))
        return false;
    const char *host = host_start(url), *end = host + strcspn(host, "/?#");
    const char *rest = host + host_length(host);
    if (rest == host)
        return false;
    if (*rest != ':')
        return rest == end;
    const char *port = rest + 1;
    return port + strspn(port, "0123456789") == end && strtoul(port, NULL, 10) <= UINT16_MAX;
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

/* The host is taken as libcurl reads it, since that is where a request would go. */
bool url_is_loopback(const char *url)
{
    struct error ignored;
    if (!url_is_valid(url) || dynamic_need(&libcurl_library, &ignored) < 0)
        return false;
    char *host = NULL;
    CURLU *parsed = must(libcurl.curl_url());
    if (libcurl.curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK)
        libcurl.curl_url_get(parsed, CURLUPART_HOST, &host, 0);
    libcurl.curl_url_cleanup(parsed);
    bool loopback = host && is_loopback(host);
    libcurl.curl_free(host);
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

const char *url_host(struct arena *arena, const char *url, int *port)
{
    const char *host = host_start(url);
    size_t length = host_length(host), brackets = *host == '[';
    *port = host[length] == ':' ? (int)strtol(host + length + 1, NULL, 10) : 0;
    if (!*port)
        *port = url_is_secure(url) ? 443 : 80;
    return arena_strndup(arena, host + brackets, length - 2 * brackets);
}

const char *url_escape(struct arena *arena, const char *text)
{
    static const char unreserved[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~";
    struct buf escaped = {0};
    for (; *text; text++)
        if (strchr(unreserved, *text))
            buf_putc(&escaped, *text);
        else
            buf_printf(&escaped, "%%%02X", (unsigned char)*text);
    return buf_finish(&escaped, arena);
}

const char *url_unescape(struct arena *arena, const char *text)
{
    struct buf plain = {0};
    while (*text) {
        bool is_escape = *text == '%' && strspn(text + 1, "0123456789abcdefABCDEF") >= 2;
        unsigned long byte = is_escape ? strtoul((char[]){text[1], text[2], '\0'}, NULL, 16) : 0;
        buf_putc(&plain, (char)(byte ? byte : (unsigned char)*text));
        text += byte ? 3 : 1;
    }
    return buf_finish(&plain, arena);
}
