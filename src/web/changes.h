/* News that the store or the settings have changed, whichever process changed them. */
#ifndef WEB_CHANGES_H
#define WEB_CHANGES_H

#include "engine/engine.h"
#include "web/http.h"

/*
 * Replies with a stream of `changed` events, whose data is {store, settings}, at most four a
 * second. Nothing that changes after the reply has begun is missed.
 */
void web_reply_changes(struct web_request *request, struct engine *engine);

#endif
