/*
 * A lock on a file, which the system releases when its owner dies. Two threads of one process
 * exclude each other as two processes do.
 */
#ifndef OS_LOCK_H
#define OS_LOCK_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

struct lock;

/* Returns 0 with `*lock` set, or with `*lock` NULL if it is taken. Never waits. */
int lock_try(const char *path, struct lock **lock, struct error *err);

/* The same, but it gives up only once the lock has stayed taken for `patience_ms`. */
int lock_wait(const char *path, int64_t patience_ms, struct lock **lock, struct error *err);

/* NULL is allowed. */
void lock_free(struct lock *lock);

/* Its descriptor. A child that is given this owns the lock too, until it ends. */
int lock_descriptor(const struct lock *lock);

/* As lock_free(), but leaves the lock with such a child. */
void lock_leave(struct lock *lock);

/* Whether anyone owns it. Looking can make a lock_try() at the same instant find it taken. */
bool lock_is_held(const char *path);

#endif
