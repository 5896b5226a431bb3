/*
 * The program that started consult, as a back end. Its sign-ins cannot be borrowed, so each attempt
 * is written to it as a line of JSON, and it writes back the reply. docs/pi.md has the lines.
 */
#ifndef BACKENDS_HOST_H
#define BACKENDS_HOST_H

#include "backends/backend.h"

extern const struct backend host_backend;

/* The two descriptors stay the caller's. It lives in the arena, and serves one run at a time. */
struct host_link *host_link_new(struct arena *arena, int in, int out);

/* Waits for the host's first line. Call it before any run begins. */
json_t *host_link_greeting(struct host_link *link, struct arena *arena, struct error *err);

/* Writes a line from any thread, and releases `message`. False if the host has gone. */
bool host_link_send(struct host_link *link, json_t *message);

#endif
