#include "knowledge/library.h"

#include <string.h>

#include "context/git_layout.h"
#include "os/path.h"

const char *library_project(struct arena *arena, const char *folder)
{
    const char *real = path_real(arena, folder);
    real = real ? real : folder;
    const char *project = *real == '/' ? git_project(arena, real) : NULL;
    return project ? project : real;
}

bool library_is_stopped(const struct library *library)
{
    return library->stop && atomic_load(library->stop);
}

void library_progress(const struct library *library, size_t done, size_t total, const char *format,
                      ...)
{
    if (!library->on_progress)
        return;
    va_list args;
    va_start(args, format);
    library->on_progress(library->data, done, total, arena_vprintf(library->arena, format, args));
    va_end(args);
}
