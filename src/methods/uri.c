#include "methods/uri.h"

#include <string.h>

#include "base/str.h"

const char *uri_response(struct arena *arena, const char *run_id, const char *slug)
{
    return arena_printf(arena, URI_PREFIX "%s/responses/%s", run_id, slug);
}

const char *uri_synthesis(struct arena *arena, const char *run_id)
{
    return arena_printf(arena, URI_PREFIX "%s/synthesis", run_id);
}

const char *uri_attachment(struct arena *arena, const char *run_id, size_t number)
{
    return arena_printf(arena, URI_PREFIX "%s/attachments/%zu", run_id, number);
}

const char **uri_split(struct arena *arena, const char *uri)
{
    bool ours = str_starts(uri, URI_PREFIX) && strlen(uri) < KIB;
    return str_split(arena, ours ? uri + strlen(URI_PREFIX) : "", '/');
}
