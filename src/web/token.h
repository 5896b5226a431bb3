/* The secret that a client of the HTTP servers must show. */
#ifndef WEB_TOKEN_H
#define WEB_TOKEN_H

#include <stdbool.h>

#include "base/arena.h"
#include "base/error.h"

#define WEB_TOKEN_VARIABLE "CONSULT_HTTP_TOKEN"

/*
 * CONSULT_HTTP_TOKEN, else the one in the home folder's file `name`, which is made at random on
 * first use. Each server has a file of its own, so that a remote caller's token does not open the
 * web app. `file`, unless NULL, is set to the file's path, or to NULL for the variable.
 */
const char *web_token_load(struct arena *arena, const char *home, const char *name,
                           const char **file, struct error *err);

/* 256 random bits, safe in a URL, a header or a cookie. */
const char *web_token_new(struct arena *arena);

/* Takes the same time wherever they differ. `shown` may be NULL. */
bool web_token_matches(const char *token, const char *shown);

#endif
