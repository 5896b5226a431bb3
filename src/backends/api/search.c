#include "backends/api/search.h"

#include <math.h>
#include <string.h>

#include "base/str.h"
#include "net/url.h"

enum {
    MOST_SOURCES = 100,
    MOST_SEARCHES = 1000,
    LONGEST_URL = 2048,
    LONGEST_TITLE = 200
};

void search_offer(struct request *request)
{
    if (request->attempt->search)
        js_merge(request->body, js_at(request->attempt->provider->row, "web_search.request"));
}

static bool is_web_address(const char *url)
{
    if (!url || strlen(url) > LONGEST_URL)
        return false;
    for (const char *at = url; *at; at++)
        if ((unsigned char)*at <= ' ' || *at == '\x7f')
            return false;
    return url_is_valid(url);
}

void search_cite(struct attempt *attempt, const char *url, const char *title)
{
    if (json_object_size(attempt->cited) >= MOST_SOURCES || !is_web_address(url))
        return;
    if (!attempt->cited)
        attempt->cited = js_own(attempt->arena, json_object());
    /* One reply may give a source both as a bare URL and with its title. */
    const char *known = json_string_value(json_object_get(attempt->cited, url));
    if (!known || (str_eq(known, url) && !str_blank(title)))
        js_set_str(attempt->cited, url,
                   str_blank(title) ? url : str_excerpt(attempt->arena, title, LONGEST_TITLE));
    /* Not every provider gives a count. A later hop may cite what an earlier one paid for. */
    if (!attempt->continuation)
        search_count(attempt, 1);
}

void search_cite_object(struct attempt *attempt, const json_t *source)
{
    if (js_at(source, "url_citation"))
        source = js_at(source, "url_citation");
    search_cite(attempt, js_str_or(source, "url", json_string_value(source)),
                js_str(source, "title"));
}

void search_cite_all(struct attempt *attempt, const json_t *sources)
{
    js_each (source, sources)
        search_cite_object(attempt, source);
}

void search_count(struct attempt *attempt, double searches)
{
    attempt->searches = (int64_t)fmax((double)attempt->searches, fmin(searches, MOST_SEARCHES));
}
