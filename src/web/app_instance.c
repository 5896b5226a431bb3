#include "web/app_instance.h"

#include <string.h>

#include "base/str.h"
#include "os/env.h"
#include "os/file.h"
#include "os/lock.h"
#include "os/path.h"

/* The note is true while SERVING_LOCK is held and STARTING_LOCK is not. */
#define NOTE_FILE "ui-server"
#define SERVING_LOCK "ui-server.lock"
#define STARTING_LOCK "ui-start.lock"

enum {
    NOTE_LIMIT = 16 * KIB,
    TURN_PATIENCE_MS = 20000,
};

static int wait_for_turn(const char *path, struct lock **turn, struct error *err)
{
    if (lock_wait(path, TURN_PATIENCE_MS, turn, err) < 0)
        return -1;
    if (*turn)
        return 0;
    return fail_with(err, ERROR_INTERNAL,
                     "Another `consult ui` is stuck in starting. End it, and try again.");
}

static void let_go(void *lock)
{
    lock_free(lock);
}

static void stop(void *app)
{
    app_free(app);
}

/* Gives the new note. The cookie's name stands for the token, which it does not give away. */
static json_t *serve(struct arena *arena, struct engine *engine, const struct app_entry *entry,
                     int port, int last_port, struct error *err)
{
    struct app *app = app_start(engine, entry, port ? port : last_port, err);
    if (!app && !port && last_port)
        app = app_start(engine, entry, 0, err);
    if (!app)
        return NULL;
    arena_defer(arena, stop, app);
    json_t *note = js_own(arena, json_pack("{sisoss}", "port", app_port(app), "folder",
                                           js_text(env_cwd(arena)), "cookie", entry->cookie));
    const char *text = js_dump(arena, note);
    if (file_write(path_join(arena, entry->home, NOTE_FILE), text, strlen(text), err) < 0)
        return NULL;
    return note;
}

static int port_in(const json_t *note)
{
    int64_t port = js_int(note, "port", 0);
    return port > 0 && port <= UINT16_MAX ? (int)port : 0;
}

static int find_or_start(struct arena *arena, struct engine *engine, int port,
                         struct app_instance *instance, struct error *err)
{
    const char *home = engine_home(engine);
    struct app_entry *entry = arena_alloc(arena, sizeof *entry);
    struct lock *serving;
    if (app_entry_load(arena, home, entry, err) < 0 ||
        lock_try(path_join(arena, home, SERVING_LOCK), &serving, err) < 0)
        return -1;
    arena_defer(arena, let_go, serving);

    struct error absent;
    const json_t *note = js_read(
        arena, file_read_text(arena, path_join(arena, home, NOTE_FILE), NOTE_LIMIT, &absent));
    if (serving && !(note = serve(arena, engine, entry, port, port_in(note), err)))
        return -1;
    if (!port_in(note))
        return fail_with(err, ERROR_INTERNAL,
                         "`consult ui` is running, but its file %s has been lost. End that "
                         "server, and try again.",
                         path_display(arena, path_join(arena, home, NOTE_FILE)));
    *instance = (struct app_instance){
        .is_ours = serving != NULL,
        .port = port_in(note),
        .folder = js_str_or(note, "folder", "/"),
        .token = str_eq(js_str(note, "cookie"), entry->cookie) ? entry->token : NULL,
    };
    return 0;
}

int app_instance_get(struct arena *arena, struct engine *engine, int port,
                     struct app_instance *instance, struct error *err)
{
    const char *home = engine_home(engine);
    struct lock *turn;
    if (file_make_folder(home, err) < 0 ||
        wait_for_turn(path_join(arena, home, STARTING_LOCK), &turn, err) < 0)
        return -1;
    int status = find_or_start(arena, engine, port, instance, err);
    lock_free(turn);
    return status;
}
