#include "context/uploads.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "base/utf8.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/path.h"
#include "os/random.h"
#include "os/user_file.h"

#define UPLOADS_FOLDER "uploads"
#define LONGEST_WAIT_MS (INT64_C(24) * 60 * 60 * 1000)

enum {
    NAME_BYTES = 200,
    ENDING_BYTES = 16,
};

/* One part of a path, on one line. A long name keeps its ending, which says how to read it. */
static const char *safe_name(struct arena *arena, const char *given)
{
    char *name = str_trim(arena, path_name(str_replace(arena, given, "\\", "/")));
    for (char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = '_';
    if (!name[strspn(name, ".")])
        return "unnamed";
    if (strlen(name) <= NAME_BYTES)
        return name;
    const char *ending = strrchr(name, '.');
    return arena_printf(arena, "%.*s…%s", (int)utf8_floor(name, NAME_BYTES - ENDING_BYTES), name,
                        ending && strlen(ending) <= ENDING_BYTES ? ending : "");
}

/* Each upload has a folder of its own, whose name begins with the time. */
const char *upload_save(struct arena *arena, const char *home, const char *name, const char *bytes,
                        size_t length, struct error *err)
{
    uploads_sweep(arena, home, LONGEST_WAIT_MS);
    const char *folder = arena_printf(arena, "%s/" UPLOADS_FOLDER "/%" PRId64 "-%016" PRIx64, home,
                                      clock_wall_ms(), random_bits());
    const char *path = path_join(arena, folder, safe_name(arena, name));
    if (file_make_folder(folder, err) == 0 && file_write(path, bytes, length, err) == 0)
        return path;
    user_file_discard_folder(folder);
    return NULL;
}

int upload_check(struct arena *arena, const char *home, const char *path, struct error *err)
{
    const char *real = path_real(arena, path);
    if (real && !file_is_folder(real) &&
        str_eq(path_parent(arena, path_parent(arena, real)),
               path_real(arena, path_join(arena, home, UPLOADS_FOLDER))) &&
        str_eq(path_real(arena, path_parent(arena, path)), path_parent(arena, real)))
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "%s is not among the uploads, which are kept for a day. Upload it again.",
                     str_excerpt(arena, path_name(path), NAME_BYTES));
}

void upload_discard(struct arena *arena, const char *path)
{
    user_file_discard(path);
    user_file_discard_folder(path_parent(arena, path));
}

void uploads_sweep(struct arena *arena, const char *home, int64_t age_ms)
{
    const char *all = path_join(arena, home, UPLOADS_FOLDER);
    int64_t cutoff = clock_wall_ms() - MIN(age_ms, LONGEST_WAIT_MS);
    for (const char **entry = file_list(arena, all); *entry; entry++) {
        char *rest;
        int64_t made = strtoll(*entry, &rest, 10);
        if (made <= 0 || made > cutoff || *rest != '-' || strlen(rest + 1) != 16)
            continue;
        const char *folder = path_join(arena, all, *entry);
        for (const char **name = file_list(arena, folder); *name; name++)
            user_file_discard(path_join(arena, folder, *name));
        user_file_discard_folder(folder);
    }
}
