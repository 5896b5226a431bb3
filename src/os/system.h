/*
 * The small ways in which systems differ. See system_SYSTEM.c; a larger subject, such as the
 * keychain, has a pair of files to itself.
 */
#ifndef OS_SYSTEM_H
#define OS_SYSTEM_H

#include <spawn.h>
#include <stdbool.h>
#include <sys/stat.h>

#include "base/arena.h"

/* Where an administrator's settings for a program are. Programs spell their names by system. */
const char *system_admin_folder(struct arena *arena, const char *on_linux, const char *on_macos);

/* Where the user's desktop applications keep their settings. */
const char *system_app_folder(struct arena *arena);

/* Whether a process can give up access to files: by Landlock on Linux, or Seatbelt on macOS. */
bool system_offers_sandbox(void);

/*
 * The path of a file that is only in memory, for a library that will take nothing else. It lasts as
 * long as the arena. NULL on a system that has no such files.
 */
const char *system_memory_file(struct arena *arena, const char *bytes, size_t length);

/* socket(), but the descriptor closes on exec. */
int system_socket(int family, int type, int protocol);

/* The rest is for the files of os/. */

/* The commands that open a URL, written as for $BROWSER. */
extern const char system_openers[];

/* The flags that posix_spawn() needs for system_spawn_close_from() to work. */
extern const short system_spawn_flags;

/* Has the child close every descriptor from `first` up. */
void system_spawn_close_from(posix_spawn_file_actions_t *actions, int first);
void system_spawn_in(posix_spawn_file_actions_t *actions, const char *folder);

char **system_environment(void);

/* When a file's bytes were last written, and when anything about it last changed. */
struct timespec system_written(const struct stat *info);
struct timespec system_changed(const struct stat *info);

#endif
