#include "os/companion.h"

#include <dlfcn.h>

#include "base/str.h"
#include "os/path.h"
#include "os/process.h"

/* In a build folder, from lib/, and from the lib/TRIPLET/ of Debian. */
static const char *const places[] = {"consult", "../bin/consult", "../../bin/consult"};

static bool is_self;

void companion_declare_self(void)
{
    is_self = true;
}

bool companion_is_self(void)
{
    return is_self;
}

/* NULL if this code was linked statically. */
static const char *library_folder(struct arena *arena)
{
    Dl_info info;
    if (!dladdr(places, &info) || !str_starts(path_name(info.dli_fname), "libconsult"))
        return NULL;
    const char *file = path_real(arena, info.dli_fname);
    return file ? path_parent(arena, file) : NULL;
}

const char *companion_path(struct arena *arena)
{
    const char *folder = library_folder(arena);
    for (size_t i = 0; folder && i < COUNT(places); i++) {
        const char *program = process_find(arena, path_join(arena, folder, places[i]));
        if (program)
            return path_real(arena, program);
    }
    return process_find(arena, "consult");
}
