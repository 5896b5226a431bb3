#include "os/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/text.h"
#include "os/system.h"

bool file_has_unread(int fd)
{
    int waiting = 0;
    return ioctl(fd, FIONREAD, &waiting) == 0 && waiting > 0;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

uint64_t file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) < 0)
        return 0;
    struct timespec changed = system_changed(&status);
    uint64_t nanoseconds = (uint64_t)changed.tv_sec * 1000000000 + (uint64_t)changed.tv_nsec;
    return nanoseconds ^ ((uint64_t)status.st_size << 40) ^ ((uint64_t)status.st_ino << 20);
}

const char *file_version(struct arena *arena, const char *path)
{
    struct stat info;
    if (stat(path, &info) < 0)
        return NULL;
    /* The second time catches a copy that has kept the first. */
    struct timespec written = system_written(&info), changed = system_changed(&info);
    return arena_printf(arena, "%lld %lld.%ld %lld.%ld", (long long)info.st_size,
                        (long long)written.tv_sec, written.tv_nsec, (long long)changed.tv_sec,
                        changed.tv_nsec);
}

bool file_is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

static int cannot_read(const char *name, struct error *err)
{
    return fail_with(err, ERROR_INVALID_INPUT, "Cannot read %s: %s. Check the %s.", name,
                     strerror(errno), errno == EACCES ? "file's permissions" : "path");
}

static int too_large(const char *name, size_t limit, struct error *err)
{
    bool in_mib = limit % MIB == 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "%s is over the limit of %zu %s. Use a smaller part.", name,
                     limit / (in_mib ? MIB : KIB), in_mib ? "MiB" : "KiB");
}

int file_read_fd(int fd, const char *name, size_t limit, struct buf *out, struct error *err)
{
    for (size_t total = 0;;) {
        char chunk[16 * KIB];
        ssize_t got = read(fd, chunk, sizeof chunk);
        if (got == 0)
            return 0;
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return cannot_read(name, err);
        total += (size_t)got;
        if (total > limit)
            return too_large(name, limit, err);
        buf_add(out, chunk, (size_t)got);
    }
}

static int check_regular(int fd, const char *path, size_t limit, struct error *err)
{
    struct stat info;
    if (fstat(fd, &info) < 0)
        return cannot_read(path, err);
    if (!S_ISREG(info.st_mode))
        return fail_with(err, ERROR_INVALID_INPUT, "%s is %s. Name a file instead.", path,
                         S_ISDIR(info.st_mode) ? "a folder" : "a device, pipe or socket");
    return (size_t)info.st_size > limit ? too_large(path, limit, err) : 0;
}

int file_read(const char *path, size_t limit, struct buf *out, struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return cannot_read(path, err);
    int status = check_regular(fd, path, limit, err);
    if (status == 0)
        status = file_read_fd(fd, path, limit, out, err);
    close(fd);
    return status;
}

char *file_read_text(struct arena *arena, const char *path, size_t limit, struct error *err)
{
    struct buf bytes = {0};
    char *text = NULL;
    if (file_read(path, limit, &bytes, err) == 0) {
        text = text_decode(arena, buf_text(&bytes), bytes.length, NULL);
        if (!text)
            error_set(err, ERROR_INVALID_INPUT,
                      "%s is a binary file, not text. Save or convert it as plain text.", path);
    }
    buf_release(&bytes);
    return text;
}

char *file_head(struct arena *arena, const char *path, size_t limit)
{
    struct buf text = {0};
    struct stat info;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd >= 0 && fstat(fd, &info) == 0 && S_ISREG(info.st_mode)) {
        char chunk[16 * KIB];
        for (ssize_t got; (got = read(fd, chunk, MIN(sizeof chunk, limit - text.length))) > 0;)
            buf_add(&text, chunk, (size_t)got);
    }
    if (fd >= 0)
        close(fd);
    return buf_finish(&text, arena);
}

int64_t file_modified_ms(const char *path)
{
    struct stat info;
    if (stat(path, &info) < 0)
        return 0;
    struct timespec written = system_written(&info);
    return (int64_t)written.tv_sec * 1000 + written.tv_nsec / 1000000;
}

int file_write_fd(int fd, const char *bytes, size_t length)
{
    while (length) {
        ssize_t written = write(fd, bytes, length);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return -1;
        bytes += written;
        length -= (size_t)written;
    }
    return 0;
}

static int cannot_write(const char *path, struct error *err)
{
    return fail_with(err, ERROR_INTERNAL,
                     "Cannot write %s: %s. Check the folder's permissions and free space.", path,
                     strerror(errno));
}

/* Fills the open temporary file, and moves it over `path` with that file's permissions. */
static int publish(int fd, const char *temporary, const char *path, const char *bytes,
                   size_t length)
{
    struct stat old;
    if (stat(path, &old) == 0 && fchmod(fd, old.st_mode & 07777) < 0)
        return -1;
    if (file_write_fd(fd, bytes, length) < 0 || fsync(fd) < 0)
        return -1;
    return rename(temporary, path);
}

int file_write(const char *path, const char *bytes, size_t length, struct error *err)
{
    struct buf temporary = {0};
    buf_printf(&temporary, "%s.XXXXXX", path);
    int status = 0;
    int fd = mkostemp(temporary.data, O_CLOEXEC);
    if (fd < 0 || publish(fd, temporary.data, path, bytes, length) < 0)
        status = cannot_write(path, err);
    if (fd >= 0 && status < 0)
        unlink(temporary.data);
    if (fd >= 0)
        close(fd);
    buf_release(&temporary);
    return status;
}

int file_make_executable(const char *path, struct error *err)
{
    return chmod(path, 0700) < 0 ? cannot_write(path, err) : 0;
}

int file_open_log(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
}

int file_make_folder(const char *path, struct error *err)
{
    if (mkdir(path, 0700) == 0 || file_is_folder(path))
        return 0;
    char *parent = xstrdup(path);
    for (char *slash = parent; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(parent, 0700); /* a failure here shows in the last mkdir() */
        *slash = '/';
    }
    free(parent);
    if (mkdir(path, 0700) == 0 || (errno == EEXIST && file_is_folder(path)))
        return 0;
    return cannot_write(path, err);
}

static int is_real_entry(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") && strcmp(entry->d_name, "..");
}

const char **file_list(struct arena *arena, const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_real_entry, alphasort);
    const char **names = arena_array(arena, (size_t)MAX(count, 0) + 1, sizeof *names);
    for (int i = 0; i < count; i++) {
        names[i] = arena_strdup(arena, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return names;
}
