#include "web/app_entry.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/str.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/path.h"
#include "web/assets.h"
#include "web/token.h"

#define TICKETS_FOLDER "ui-tickets"

enum {
    TICKET_LIFE_MS = 2 * 60 * 1000,
    COOKIE_LIFE_S = 365 * 24 * 60 * 60,
};

int app_entry_load(struct arena *arena, const char *home, struct app_entry *entry,
                   struct error *err)
{
    const char *token = web_token_load(arena, home, "ui-token", NULL, err);
    if (!token)
        return -1;
    /*
     * Cookies ignore ports, so servers forwarded from several machines need different names, though
     * their home folders may have one path.
     */
    uint32_t mark = (uint32_t)hash_text(hash_text(HASH_START, home), token);
    *entry = (struct app_entry){home, token, arena_printf(arena, "consult-%08" PRIx32, mark)};
    return 0;
}

/* A ticket begins with the time at which it expires. */
static bool has_expired(const char *ticket)
{
    return strtoll(ticket, NULL, 10) < clock_wall_ms();
}

const char *app_entry_issue_ticket(struct arena *arena, const char *home, struct error *err)
{
    const char *folder = path_join(arena, home, TICKETS_FOLDER);
    for (const char **name = file_list(arena, folder); *name; name++)
        if (has_expired(*name))
            unlink(path_join(arena, folder, *name));
    const char *ticket = arena_printf(arena, "%" PRId64 "-%s", clock_wall_ms() + TICKET_LIFE_MS,
                                      web_token_new(arena));
    if (file_make_folder(folder, err) < 0 ||
        file_write(path_join(arena, folder, ticket), "", 0, err) < 0)
        return NULL;
    return ticket;
}

/* Of two requests with one ticket, only one can remove its file. */
static bool take_ticket(struct arena *arena, const char *home, const char *shown)
{
    const char *folder = path_join(arena, home, TICKETS_FOLDER);
    for (const char **name = file_list(arena, folder); shown && *name; name++)
        if (web_token_matches(*name, shown))
            return unlink(path_join(arena, folder, *name)) == 0 && !has_expired(*name);
    return false;
}

/*
 * A strict cookie is withheld all along a redirect that began on another site. A page of our own
 * can begin a fresh navigation instead.
 */
static void send_on(struct web_request *request)
{
    const char *site = web_header(request, "Sec-Fetch-Site");
    if (site && !str_eq(site, "none")) {
        web_reply_asset(request, 200, "enter.html");
        return;
    }
    web_add_header(request, "Location", "./");
    web_reply(request, 303, NULL, "", 0);
}

void app_entry_reply(const struct app_entry *entry, struct web_request *request)
{
    const char *token = web_query(request, "token"), *ticket = web_query(request, "ticket");
    if (web_token_matches(entry->token, token) ||
        take_ticket(request->arena, entry->home, ticket)) {
        web_add_header(request, "Set-Cookie",
                       arena_printf(request->arena,
                                    "%s=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict",
                                    entry->cookie, entry->token, COOKIE_LIFE_S));
        send_on(request);
    } else if (!request->has_token) {
        web_add_header(request, "WWW-Authenticate", "Bearer");
        web_reply_asset(request, 401, "locked.html");
    } else if (token || ticket) {
        send_on(request);
    } else {
        web_reply_asset(request, 200, "index.html");
    }
}
