#include "web/assets.h"

#include <string.h>

#include "base/embed.h"
#include "base/str.h"

static const char *media_type(const char *name)
{
    static const struct {
        const char *ending, *type;
    } types[] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    for (size_t i = 0; i < COUNT(types); i++)
        if (str_eq(strrchr(name, '.'), types[i].ending))
            return types[i].type;
    return "text/plain; charset=utf-8";
}

void web_reply_asset(struct web_request *request, int status, const char *name)
{
    const char *text = embed_text(arena_printf(request->arena, "ui/%s", name));
    if (text)
        web_reply(request, status, media_type(name), text, strlen(text));
    else
        web_refuse(request, 404, "The web app has no such file. Reload the page.");
}
