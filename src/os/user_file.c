#include "os/user_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "os/env.h"
#include "os/file.h"
#include "os/path.h"

enum {
    MOST_LINKS = 40,
    CANNOT_STAND_IN = USER_FILE_CHANGED + 1,
};

/* realpath() gives up at a link to nothing, which a dotfile manager may have left to be filled. */
static const char *follow_links(struct arena *arena, const char *path)
{
    for (int i = 0; i < MOST_LINKS && !file_exists(path); i++) {
        char link[PATH_MAX];
        ssize_t length = readlink(path, link, sizeof link - 1);
        if (length < 0)
            break;
        link[length] = '\0';
        path = *link == '/' ? arena_strdup(arena, link)
                            : path_join(arena, path_parent(arena, path), link);
    }
    const char *real = path_real(arena, path);
    return real ? real : path;
}

int user_file_read(struct arena *arena, const char *path, size_t limit, struct user_file *file,
                   struct error *err)
{
    *file = (struct user_file){.target = follow_links(arena, path), .bytes = ""};
    struct stat info = {0};
    if (stat(file->target, &info) < 0 && errno == ENOENT)
        return 0;
    struct buf bytes = {0};
    int status = file_read(file->target, limit, &bytes, err);
    file->exists = true;
    file->read_only = !(info.st_mode & S_IWUSR) || access(file->target, W_OK) < 0;
    file->length = bytes.length;
    file->bytes = buf_finish(&bytes, arena);
    return status;
}

static bool has_changed(struct arena *arena, const struct user_file *file)
{
    struct error ignored;
    struct user_file now;
    return user_file_read(arena, file->target, file->length, &now, &ignored) < 0 ||
           now.exists != file->exists || now.length != file->length ||
           memcmp(now.bytes, file->bytes, now.length);
}

static int fill(int fd, const char *bytes, size_t length)
{
    bool failed = file_write_fd(fd, bytes, length) < 0 || ftruncate(fd, (off_t)length) < 0;
    return failed ? -1 : fsync(fd);
}

static int stand_in(struct arena *arena, const struct user_file *file, int fd,
                    const char *temporary, const char *bytes, size_t length)
{
    struct stat old;
    if (stat(file->target, &old) == 0 &&
        (old.st_nlink > 1 || fchown(fd, old.st_uid, old.st_gid) < 0 ||
         fchmod(fd, old.st_mode & 07777) < 0))
        return CANNOT_STAND_IN;
    if (fill(fd, bytes, length) < 0)
        return -1;
    if (has_changed(arena, file))
        return USER_FILE_CHANGED;
    if (rename(temporary, file->target) == 0)
        return 0;
    return errno == EBUSY ? CANNOT_STAND_IN : -1;
}

/* Closes the descriptor, and passes on a status with its errno. */
static int finish(int fd, const char *leftover, int status)
{
    int cause = errno;
    close(fd);
    if (leftover)
        unlink(leftover);
    errno = cause;
    return status;
}

static int write_file(struct arena *arena, const struct user_file *file, const char *bytes,
                      size_t length)
{
    char *temporary = arena_printf(arena, "%s.XXXXXX", file->target);
    int fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0)
        return -1;
    int status = stand_in(arena, file, fd, temporary, bytes, length);
    if (finish(fd, status ? temporary : NULL, status) != CANNOT_STAND_IN)
        return status;
    if (has_changed(arena, file))
        return USER_FILE_CHANGED;
    fd = open(file->target, O_WRONLY | O_CLOEXEC);
    return fd < 0 ? -1 : finish(fd, NULL, fill(fd, bytes, length));
}

int user_file_replace(struct arena *arena, const struct user_file *file, const char *bytes,
                      size_t length, struct error *err)
{
    int status;
    if (bytes)
        status = write_file(arena, file, bytes, length);
    else
        status = has_changed(arena, file) ? USER_FILE_CHANGED : unlink(file->target);
    if (status >= 0)
        return status;
    const char *cause = strerror(errno);
    return fail_with(err, ERROR_INTERNAL,
                     "Cannot change %s: %s. Check its folder's permissions and free space.",
                     path_display(arena, file->target), cause);
}

void user_file_discard(const char *path)
{
    unlink(path);
}

void user_file_discard_folder(const char *path)
{
    rmdir(path);
}

const char *user_file_xdg_folder(struct arena *arena)
{
    const char *folder = env_get("XDG_CONFIG_HOME");
    return folder && *folder == '/' ? folder : path_absolute(arena, NULL, "~/.config");
}
