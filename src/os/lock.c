#include "os/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/alloc.h"
#include "os/clock.h"

enum {
    PAUSE_MS = 25
};

struct lock {
    int fd;
};

int lock_try(const char *path, struct lock **lock, struct error *err)
{
    *lock = NULL;
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0) {
        *lock = xalloc(sizeof **lock);
        (*lock)->fd = fd;
        return 0;
    }
    int cause = errno;
    if (fd >= 0)
        close(fd);
    if (cause == EWOULDBLOCK)
        return 0;
    return fail_with(err, ERROR_INTERNAL,
                     "Cannot lock %s: %s. Set CONSULT_HOME to a writable folder on a local disk.",
                     path, strerror(cause));
}

int lock_wait(const char *path, int64_t patience_ms, struct lock **lock, struct error *err)
{
    int64_t deadline = clock_steady_ms() + patience_ms;
    while (lock_try(path, lock, err) == 0) {
        if (*lock || clock_steady_ms() >= deadline)
            return 0;
        clock_sleep_ms(PAUSE_MS);
    }
    return -1;
}

/* Unlocking by name matters: a child between fork and exec shares the descriptor. */
static void unlock_and_close(int fd)
{
    flock(fd, LOCK_UN);
    close(fd);
}

void lock_free(struct lock *lock)
{
    if (lock)
        unlock_and_close(lock->fd);
    free(lock);
}

int lock_descriptor(const struct lock *lock)
{
    return lock->fd;
}

void lock_leave(struct lock *lock)
{
    close(lock->fd);
    free(lock);
}

bool lock_is_held(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool held = flock(fd, LOCK_SH | LOCK_NB) < 0 && errno == EWOULDBLOCK;
    unlock_and_close(fd);
    return held;
}
