/* The files of ui/, which are compiled into the program. */
#ifndef WEB_ASSETS_H
#define WEB_ASSETS_H

#include "web/http.h"

/* `name` is relative to ui/. One that does not exist gets a 404. */
void web_reply_asset(struct web_request *request, int status, const char *name);

#endif
