/* One web app for each home folder: finding the one that is running, or becoming it. */
#ifndef WEB_APP_INSTANCE_H
#define WEB_APP_INSTANCE_H

#include "web/app.h"

struct app_instance {
    bool is_ours;
    int port;
    const char *folder; /* the server's working directory, which decides its project */
    const char *token;  /* NULL if another process serves with one that is not ours */
};

/*
 * Starts the server unless one is running; of several that race, one does. For `port` 0 it takes
 * the port that it had last, if that is free. Ours serves until the arena is freed.
 */
int app_instance_get(struct arena *arena, struct engine *engine, int port,
                     struct app_instance *instance, struct error *err);

#endif
