#include "os/dynamic.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/bundled.h"

/* What comes before a file's name to have the loader search. macOS would try the working folder. */
#ifdef __APPLE__
#define SEARCH "@rpath/"
#else
#define SEARCH ""
#endif

/* The package's own copy, else where it was at build time, else wherever the loader finds it. */
static void *open_library(const char *file)
{
    /* Binding lazily, as for a linked library, spares thousands of look-ups in its dependencies. */
    const int mode = RTLD_LAZY | RTLD_LOCAL;
    void *handle = bundled_open(file, mode);
    if (!handle)
        handle = dlopen(file, mode);
    const char *slash = strrchr(file, '/');
    if (handle || !slash)
        return handle;
    char name[PATH_MAX];
    snprintf(name, sizeof name, SEARCH "%s", slash + 1);
    return dlopen(name, mode);
}

/* On failure, dlerror() has the cause. */
static bool fill_table(const struct dynamic_library *library, void *handle)
{
    for (size_t i = 0; library->functions[i]; i++) {
        void *address = dlsym(handle, library->functions[i]);
        if (!address)
            return false;
        memcpy((char *)library->table + i * sizeof address, &address, sizeof address);
    }
    return true;
}

static int load_library(struct dynamic_library *library, struct error *err)
{
    void *handle = open_library(library->file);
    if (handle && fill_table(library, handle)) {
        library->is_loaded = true;
        return 0;
    }
    error_set(err, ERROR_INTERNAL,
              "consult needs %s for %s, but cannot load it: %s. Install or update the package "
              "that provides %s, and try again.",
              library->name, library->purpose, dlerror(), library->file);
    if (handle)
        dlclose(handle);
    return -1;
}

int dynamic_need(struct dynamic_library *library, struct error *err)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    if (library->is_loaded)
        return 0;
    pthread_mutex_lock(&mutex);
    int status = library->is_loaded ? 0 : load_library(library, err);
    pthread_mutex_unlock(&mutex);
    return status;
}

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
