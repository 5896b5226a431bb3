/* The web app's server: its files, the operations that its pages call, news and uploads. */
#ifndef WEB_APP_H
#define WEB_APP_H

#include "engine/engine.h"
#include "web/app_entry.h"

#define APP_HOST "127.0.0.1"

struct app;

/* Serves on `port`, or on a free one for 0. `entry` must outlast it. */
struct app *app_start(struct engine *engine, const struct app_entry *entry, int port,
                      struct error *err);

int app_port(const struct app *app);

/* Interrupts the runs that its pages began, which leaves them resumable. NULL is allowed. */
void app_free(struct app *app);

#endif
