/*
 * The system's keychain, reached through its own command with a time limit. A secret travels by
 * pipe. See keychain_SYSTEM.c.
 */
#ifndef OS_KEYCHAIN_H
#define OS_KEYCHAIN_H

#include "base/arena.h"

enum {
    KEYCHAIN_READ_MS = 5000,
    KEYCHAIN_WRITE_MS = 30000, /* long enough to answer a prompt */
};

/* The way to a keychain. It can be saved for a process whose host has stripped its environment. */
struct keychain {
    const char *program; /* NULL if it is not installed */
    const char *address; /* of the session bus; NULL if there is none, or no need of one */
};

enum keychain_state {
    KEYCHAIN_FOUND,
    KEYCHAIN_MISSING, /* it answered, and has no such item */
    KEYCHAIN_LOCKED,
    KEYCHAIN_SILENT, /* it did not answer in time */
    KEYCHAIN_ABSENT, /* there is none this way */
};

/* The way that this process's environment gives. Nothing is guessed, and nothing is run. */
struct keychain keychain_here(struct arena *arena);

/* Never asks for the keychain to be unlocked. Here and below, an id and a secret are one word. */
enum keychain_state keychain_read(struct arena *arena, struct keychain keychain, const char *id,
                                  const char **secret);

/* These may raise the system's prompt. Only keychain_read() can tell what they achieved. */
void keychain_write(struct arena *arena, struct keychain keychain, const char *id,
                    const char *secret);
void keychain_erase(struct arena *arena, struct keychain keychain, const char *id);

#endif
