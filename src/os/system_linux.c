#include "os/system.h"

#ifdef __linux__

#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "os/file.h"
#include "os/path.h"
#include "os/user_file.h"

/* Headers from before Linux 5.13 lack it. The number is the same on every machine. */
#ifndef SYS_landlock_create_ruleset
#define SYS_landlock_create_ruleset 444
#endif

/* LANDLOCK_CREATE_RULESET_VERSION, which asks for no rules, only for the version. */
#define ASK_VERSION 1

/* On Debian, `open` starts a virtual terminal. */
const char system_openers[] = "wslview:xdg-open";

const short system_spawn_flags = 0;

const char *system_admin_folder(struct arena *arena, const char *on_linux, const char *on_macos)
{
    (void)on_macos;
    return path_join(arena, "/etc", on_linux);
}

const char *system_app_folder(struct arena *arena)
{
    return user_file_xdg_folder(arena);
}

bool system_offers_sandbox(void)
{
    return syscall(SYS_landlock_create_ruleset, NULL, (size_t)0, ASK_VERSION) > 0;
}

static void close_descriptor(void *fd)
{
    close(*(int *)fd);
}

const char *system_memory_file(struct arena *arena, const char *bytes, size_t length)
{
    int *fd = arena_alloc(arena, sizeof *fd);
    if ((*fd = memfd_create("consult", MFD_CLOEXEC)) < 0)
        return NULL;
    arena_defer(arena, close_descriptor, fd);
    const char *path = arena_printf(arena, "/proc/self/fd/%d", *fd);
    return file_write_fd(*fd, bytes, length) == 0 && access(path, R_OK) == 0 ? path : NULL;
}

int system_socket(int family, int type, int protocol)
{
    return socket(family, type | SOCK_CLOEXEC, protocol);
}

void system_spawn_close_from(posix_spawn_file_actions_t *actions, int first)
{
#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 234
    posix_spawn_file_actions_addclosefrom_np(actions, first);
#else
    struct arena *arena = arena_new();
    for (const char **name = file_list(arena, "/proc/self/fd"); *name; name++) {
        int fd = (int)strtol(*name, NULL, 10);
        if (fd >= first)
            posix_spawn_file_actions_addclose(actions, fd);
    }
    arena_free(arena);
#endif
}

void system_spawn_in(posix_spawn_file_actions_t *actions, const char *folder)
{
    posix_spawn_file_actions_addchdir_np(actions, folder);
}

char **system_environment(void)
{
    return environ;
}

struct timespec system_written(const struct stat *info)
{
    return info->st_mtim;
}

struct timespec system_changed(const struct stat *info)
{
    return info->st_ctim;
}

#endif
