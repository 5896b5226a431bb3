#include "os/dynamic.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

int dynamic_load(const char *path, const char *name, dynamic_function *function, struct error *err)
{
    /* A library looks for its dependencies beside the path that it was opened by. */
    char real[PATH_MAX];
    if (!realpath(path, real))
        return fail_with(err, ERROR_INVALID_INPUT, "Cannot load %s: %s.", path, strerror(errno));
    void *library = dlopen(real, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return fail_with(err, ERROR_INVALID_INPUT, "Cannot load %s: %s.", path, dlerror());
    void *address = dlsym(library, name);
    if (!address) {
        dlclose(library);
        return fail_with(err, ERROR_INVALID_INPUT, "%s has no function %s.", path, name);
    }
    memcpy(function, &address, sizeof *function); /* ISO C has no cast for this */
    return 0;
}

/* Not from uname(), which describes the kernel: a 32-bit program may run on a 64-bit one. */
const char *dynamic_platform(void)
{
#if defined(__linux__) && defined(__x86_64__)
    return "Linux x86_64";
#elif defined(__linux__) && defined(__aarch64__)
    return "Linux aarch64";
#elif defined(__APPLE__) && defined(__aarch64__)
    return "Darwin arm64";
#else
    return "other";
#endif
}
