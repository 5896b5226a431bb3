#include "setup/copy.h"

#include "base/macros.h"
#include "os/bundled.h"
#include "os/file.h"
#include "os/path.h"
#include "os/user_file.h"

#define FILE_LIMIT (256 * MIB)

static const char *copy_prefix(struct arena *arena, const char *home)
{
    return path_join(arena, home, "program");
}

const char *copy_program(struct arena *arena, const char *home)
{
    return path_join(arena, copy_prefix(arena, home), "bin/consult");
}

static int copy_file(struct arena *arena, const char *from, const char *to, struct error *err)
{
    struct buf bytes = {0};
    bool failed = file_make_folder(path_parent(arena, to), err) < 0 ||
                  file_read(from, FILE_LIMIT, &bytes, err) < 0 ||
                  file_write(to, bytes.data, bytes.length, err) < 0 ||
                  file_make_executable(to, err) < 0;
    buf_release(&bytes);
    return failed ? -1 : 0;
}

/* The program goes last, so that it never starts without a library that it needs. */
int copy_make(struct arena *arena, const char *source, const char *home, struct error *err)
{
    const char *prefix = path_parent(arena, path_parent(arena, source));
    const char *from = path_join(arena, prefix, BUNDLED_FOLDER);
    const char *to = path_join(arena, copy_prefix(arena, home), BUNDLED_FOLDER);
    for (const char **name = file_list(arena, from); *name; name++)
        if (copy_file(arena, path_join(arena, from, *name), path_join(arena, to, *name), err) < 0)
            return -1;
    return copy_file(arena, source, copy_program(arena, home), err);
}

void copy_discard(struct arena *arena, const char *home)
{
    const char *prefix = copy_prefix(arena, home), *program = copy_program(arena, home);
    const char *libraries = path_join(arena, prefix, BUNDLED_FOLDER);
    user_file_discard(program);
    for (const char **name = file_list(arena, libraries); *name; name++)
        user_file_discard(path_join(arena, libraries, *name));
    const char *folders[] = {libraries, path_parent(arena, libraries), path_parent(arena, program),
                             prefix};
    for (size_t i = 0; i < COUNT(folders); i++)
        user_file_discard_folder(folders[i]);
}
