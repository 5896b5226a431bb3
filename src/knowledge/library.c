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
