/*
 * Getting into the web app. A link brings the token, or a ticket, which is exchanged for a cookie.
 * A ticket is for a browser's command line, which other users can read: it works once, and not for
 * long. It is a file in the home folder, so any of the user's processes can issue one.
 */
#ifndef WEB_APP_ENTRY_H
#define WEB_APP_ENTRY_H

#include "web/http.h"

struct app_entry {
    const char *home;
    const char *token;
    const char *cookie; /* its name */
};

/* The token is CONSULT_HTTP_TOKEN, or else the web app's own. The arena owns the strings. */
int app_entry_load(struct arena *arena, const char *home, struct app_entry *entry,
                   struct error *err);

const char *app_entry_issue_ticket(struct arena *arena, const char *home, struct error *err);

/* Answers `GET /`: with the app, with the way to it, or with a 401 that says how to get in. */
void app_entry_reply(const struct app_entry *entry, struct web_request *request);

#endif
