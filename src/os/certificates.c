#include "os/certificates.h"

#include "base/macros.h"
#include "os/file.h"

static const char *const bundles[] = {
#ifdef __APPLE__
    /* Homebrew's are made from the keychain, so they have what an administrator added. */
    "/opt/homebrew/etc/ca-certificates/cert.pem",
    "/usr/local/etc/ca-certificates/cert.pem",
    "/etc/ssl/cert.pem",
#else
    "/etc/ssl/certs/ca-certificates.crt",                /* Debian, Ubuntu, Arch, Alpine */
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", /* Fedora, RHEL */
    "/etc/pki/tls/certs/ca-bundle.crt",                  /* their older name for it */
    "/etc/ssl/ca-bundle.pem",                            /* SUSE */
    "/var/lib/ca-certificates/ca-bundle.pem",            /* where that one leads */
    "/etc/ssl/cert.pem",                                 /* Alpine, Arch */
#endif
};

static bool has_text(struct arena *arena, const char *path)
{
    return path && *file_head(arena, path, 1);
}

const char *certificates_bundle(struct arena *arena, const char *preferred)
{
    if (has_text(arena, preferred))
        return preferred;
    for (size_t i = 0; i < COUNT(bundles); i++)
        if (has_text(arena, bundles[i]))
            return bundles[i];
    return NULL;
}
