/* Files and folders. Every descriptor opened here is closed on exec. */
#ifndef OS_FILE_H
#define OS_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/buf.h"
#include "base/error.h"

bool file_exists(const char *path);
bool file_is_folder(const char *path);

/* A number that changes when the file does, from one stat(). It is 0 if there is no file. */
uint64_t file_stamp(const char *path);

/* The same as text that may be stored, since a remount leaves it as it is. NULL for no file. */
const char *file_version(struct arena *arena, const char *path);

/* Appends a regular file of at most `limit` bytes to `out`. A FIFO is refused, not waited for. */
int file_read(const char *path, size_t limit, struct buf *out, struct error *err);

/* Appends what `fd` gives until its end. `name` is what errors call it. */
int file_read_fd(int fd, const char *name, size_t limit, struct buf *out, struct error *err);

/* A text file in any encoding that text_decode() knows. A binary file is refused by name. */
char *file_read_text(struct arena *arena, const char *path, size_t limit, struct error *err);

/* At most `limit` bytes from a regular file's start. "" if it cannot be read. */
char *file_head(struct arena *arena, const char *path, size_t limit);

/* When it was last written, in milliseconds since 1970, or 0. */
int64_t file_modified_ms(const char *path);

/* Replaces a file in one step: a reader sees the old bytes or the new. A new file is 0600. */
int file_write(const char *path, const char *bytes, size_t length, struct error *err);

/* Lets the user, and nobody else, read, write and run a file. */
int file_make_executable(const char *path, struct error *err);

/* Writes all the bytes, or returns -1 with errno set. */
int file_write_fd(int fd, const char *bytes, size_t length);

/* A descriptor that appends to a private file, or -1 with errno set. */
int file_open_log(const char *path);

/* Makes a folder and its missing parents, private to the user. */
int file_make_folder(const char *path, struct error *err);

/* The names in a folder, sorted, as a NULL-ended list. Empty if it cannot be read. */
const char **file_list(struct arena *arena, const char *folder);

/* Whether a pipe or an open file has bytes that could be read now. It never waits. */
bool file_has_unread(int fd);

#endif
