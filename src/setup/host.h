/* The programs that consult registers with. A new one is a row in host.c and in docs/hosts.md. */
#ifndef SETUP_HOST_H
#define SETUP_HOST_H

#include "base/edit.h"

enum host_base {
    BASE_HOME,
    BASE_XDG, /* ~/.config on macOS too */
    BASE_APP, /* the system's folder for desktop applications */
};

struct host_place {
    enum host_base base;
    const char *folder;   /* under the base */
    const char *file;     /* under the folder */
    const char *variable; /* if it is set, it names the folder instead */
    const char *sign;     /* what in the folder shows that the host is here; NULL for the folder */
};

struct host_timeout {
    const char *field; /* NULL where there is none, or the host waits long enough as it is */
    int per_second;
    int seconds; /* what install sets */
};

struct host {
    const char *name;
    const char *title;
    const char *program;         /* a command that shows it is installed, or NULL */
    struct host_place places[2]; /* the first that has the file wins, else the first with a sign */
    const struct edit_format *format;
    const char *key;       /* of the table of servers */
    const char *type;      /* an entry's `type`, or NULL for none */
    bool command_is_list;  /* with its arguments, as one array */
    const char *env_field; /* NULL for "env" */
    struct host_timeout timeout;
    const char *extras;   /* further fields, as JSON, which the user may then change */
    const char *packages; /* a file beside its own that lists its extensions, or NULL */
    const char *projects; /* the key of its settings by folder, each with servers too; or NULL */
};

/* Ends with a row that has no name. */
extern const struct host hosts[];

/* An unknown name is an ERROR_INVALID_INPUT with near matches. */
const struct host *host_find(struct arena *arena, const char *name, struct error *err);

bool host_is_here(struct arena *arena, const struct host *host);

/* The absolute path of its file of servers, which may not exist yet. */
const char *host_file(struct arena *arena, const struct host *host);

#endif
