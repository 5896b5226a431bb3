#include "os/system.h"

#ifdef __APPLE__

#include <Availability.h>
#include <crt_externs.h>
#include <fcntl.h>
#include <sys/socket.h>

#include "os/path.h"

const char system_openers[] = "open";

const short system_spawn_flags = POSIX_SPAWN_CLOEXEC_DEFAULT;

const char *system_admin_folder(struct arena *arena, const char *on_linux, const char *on_macos)
{
    (void)on_linux;
    return path_join(arena, "/Library/Application Support", on_macos);
}

const char *system_app_folder(struct arena *arena)
{
    return path_absolute(arena, NULL, "~/Library/Application Support");
}

bool system_offers_sandbox(void)
{
    return true;
}

const char *system_memory_file(struct arena *arena, const char *bytes, size_t length)
{
    (void)arena, (void)bytes, (void)length;
    return NULL;
}

int system_socket(int family, int type, int protocol)
{
    int fd = socket(family, type, protocol);
    if (fd >= 0)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    return fd;
}

/* The flag closes every descriptor that no action names. */
void system_spawn_close_from(posix_spawn_file_actions_t *actions, int first)
{
    (void)actions, (void)first;
}

/* macOS 26 deprecates the older name. */
void system_spawn_in(posix_spawn_file_actions_t *actions, const char *folder)
{
#if __MAC_OS_X_VERSION_MIN_REQUIRED >= 260000
    posix_spawn_file_actions_addchdir(actions, folder);
#else
    posix_spawn_file_actions_addchdir_np(actions, folder);
#endif
}

/* A shared library cannot link to `environ`. */
char **system_environment(void)
{
    return *_NSGetEnviron();
}

struct timespec system_written(const struct stat *info)
{
    return info->st_mtimespec;
}

struct timespec system_changed(const struct stat *info)
{
    return info->st_ctimespec;
}

#endif
