/* What is behind the public `struct consult`. */
#ifndef LIB_HANDLE_H
#define LIB_HANDLE_H

#include "consult.h"
#include "engine/engine.h"
#include "lib/uri_form.h"

/* Keeps the handle open until a matching consult_close(), and returns it. NULL gives NULL. */
struct consult *handle_hold(struct consult *consult);

/* Fails for a NULL handle, and for one that could not be opened. */
struct engine *handle_engine(const struct consult *consult, struct error *err);

struct uri_form handle_uri_form(struct consult *consult);

#endif
