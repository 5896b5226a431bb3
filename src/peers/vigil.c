#include "peers/vigil.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "backends/agents/files.h"
#include "catalog/config.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/path.h"
#include "peers/features.h"

#define POSTS_FOLDER "waiters"

enum {
    PAUSE_MS = 250
};

struct vigil {
    const char *home;
    const char *post, *settings; /* the first holds the id of the process that is on duty */
    uint64_t post_stamp, settings_stamp;
};

/* 0 if the file names none. */
static pid_t holder_of(const char *post)
{
    struct arena *scratch = arena_new();
    const char *text = files_text(scratch, post);
    pid_t pid = text ? (pid_t)strtol(text, NULL, 10) : 0;
    arena_free(scratch);
    return MAX(pid, 0);
}

/* Hosts kill their hooks, which therefore cannot tidy up after themselves. */
static void remove_deserted(struct arena *arena, const char *folder)
{
    for (const char **name = file_list(arena, folder); *name; name++) {
        const char *post = path_join(arena, folder, *name);
        pid_t holder = holder_of(post);
        if (holder && kill(holder, 0) < 0)
            unlink(post);
    }
}

struct vigil *vigil_begin(struct arena *arena, const char *home, const char *name)
{
    const char *folder = path_join(arena, home, POSTS_FOLDER);
    const char *pid = arena_printf(arena, "%ld\n", (long)getpid());
    struct vigil *vigil = arena_alloc(arena, sizeof *vigil);
    vigil->home = home;
    vigil->post = path_join(arena, folder, name);
    vigil->settings = config_path(arena, home, CONFIG_MAIN);
    remove_deserted(arena, folder);
    struct error ignored;
    bool posted = file_make_folder(folder, &ignored) == 0 &&
                  file_write(vigil->post, pid, strlen(pid), &ignored) == 0;
    return posted ? vigil : NULL;
}

bool vigil_is_kept(struct arena *arena, const char *home, const char *name)
{
    pid_t holder = holder_of(arena_printf(arena, "%s/" POSTS_FOLDER "/%s", home, name));
    return holder && kill(holder, 0) == 0;
}

static bool has_changed(const char *path, uint64_t *stamp)
{
    uint64_t before = *stamp;
    *stamp = file_stamp(path);
    return *stamp != before;
}

static bool is_relieved(struct vigil *vigil)
{
    pid_t holder = has_changed(vigil->post, &vigil->post_stamp) ? holder_of(vigil->post) : 0;
    return holder && holder != getpid();
}

/* Settings that are broken, as they may be in the middle of an edit, end nothing. */
static bool is_turned_off(struct vigil *vigil)
{
    if (!has_changed(vigil->settings, &vigil->settings_stamp))
        return false;
    struct arena *scratch = arena_new();
    struct error ignored;
    const struct catalog *catalog = catalog_load(scratch, vigil->home, &ignored);
    bool is_off = catalog && !peer_features(catalog).messages;
    arena_free(scratch);
    return is_off;
}

bool vigil_pause(struct vigil *vigil)
{
    clock_sleep_ms(PAUSE_MS);
    return !is_relieved(vigil) && !is_turned_off(vigil);
}
