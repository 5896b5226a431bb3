#include "os/bundled.h"

#include <dlfcn.h>
#include <limits.h>
#include <openssl/crypto.h>
#include <stdio.h>
#include <string.h>

#include "os/path.h"

/* The bundler gives our files a run path, which is where the loader looks for these. */
#ifdef __APPLE__
#define BUNDLED_NAME "@rpath/consult-%s"
#else
#define BUNDLED_NAME "consult-%s"
#endif

/*
 * OpenSSL would read openssl.cnf from where the build machine had it, or from $OPENSSL_CONF. That
 * file is written for the system's OpenSSL, and may load providers that are linked to that one.
 */
static void skip_openssl_settings(void *handle)
{
    __typeof__(OPENSSL_init_crypto) *initialise;
    void *address = dlsym(handle, "OPENSSL_init_crypto"); /* also in what the library links */
    memcpy(&initialise, &address, sizeof initialise);
    if (initialise)
        initialise(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
}

void *bundled_open(const char *file, int mode)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, BUNDLED_NAME, path_name(file));
    void *handle = dlopen(name, mode);
    if (handle)
        skip_openssl_settings(handle);
    return handle;
}
