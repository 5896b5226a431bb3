#include "web/token.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/str.h"
#include "os/env.h"
#include "os/file.h"
#include "os/libs/libcrypto.h"
#include "os/random.h"

#define TOKEN_LIMIT KIB

const char *web_token_new(struct arena *arena)
{
    struct buf token = {0};
    for (int part = 0; part < 4; part++)
        buf_printf(&token, "%016" PRIx64, random_bits());
    return buf_finish(&token, arena);
}

/* Digests are compared, so that not even the length shows. */
bool web_token_matches(const char *token, const char *shown)
{
    struct error ignored; /* a server does not start without it */
    if (!shown || dynamic_need(&libcrypto_library, &ignored) < 0)
        return false;
    unsigned char ours[SHA256_DIGEST_LENGTH], theirs[SHA256_DIGEST_LENGTH];
    return libcrypto.SHA256((const unsigned char *)token, strlen(token), ours) &&
           libcrypto.SHA256((const unsigned char *)shown, strlen(shown), theirs) &&
           libcrypto.CRYPTO_memcmp(ours, theirs, sizeof ours) == 0;
}

/* What both a header and a cookie can carry (RFC 6265). */
static bool can_travel(const char *token)
{
    for (const unsigned char *byte = (const unsigned char *)token; *byte; byte++)
        if (*byte <= ' ' || *byte > '~' || strchr("\",;\\", *byte))
            return false;
    return *token && strlen(token) <= TOKEN_LIMIT;
}

static const char *checked(struct arena *arena, const char *text, const char *source,
                           const char *remedy, struct error *err)
{
    const char *token = str_trim(arena, text);
    if (can_travel(token))
        return token;
    return fail_null(err, ERROR_INVALID_INPUT,
                     "The token in %s cannot be sent in an HTTP header. It must be 1 to %zu ASCII "
                     "characters, with no space, double quote, comma, semicolon or backslash. %s",
                     source, TOKEN_LIMIT, remedy);
}

/* link() never replaces a file, so processes that race all end up with the winner's token. */
static int create(struct arena *arena, const char *home, const char *path, struct error *err)
{
    const char *line = arena_printf(arena, "%s\n", web_token_new(arena));
    const char *draft = arena_printf(arena, "%s.%" PRIx64, path, random_bits());
    if (file_make_folder(home, err) < 0 || file_write(draft, line, strlen(line), err) < 0)
        return -1;
    int cause = link(draft, path) < 0 ? errno : 0;
    unlink(draft);
    if (cause == 0 || cause == EEXIST)
        return 0;
    return fail_with(err, ERROR_INTERNAL, "Cannot create %s: %s. Set %s instead.", path,
                     strerror(cause), WEB_TOKEN_VARIABLE);
}

const char *web_token_load(struct arena *arena, const char *home, const char *name,
                           const char **file, struct error *err)
{
    const char *given = env_get(WEB_TOKEN_VARIABLE);
    const char *path = arena_printf(arena, "%s/%s", home, name);
    if (file)
        *file = given ? NULL : path;
    if (given)
        return checked(arena, given, WEB_TOKEN_VARIABLE, "Try `openssl rand -hex 32`.", err);
    if (!file_exists(path) && create(arena, home, path, err) < 0)
        return NULL;
    const char *text = file_read_text(arena, path, 4 * TOKEN_LIMIT, err);
    return text ? checked(arena, text, path, "Delete the file to get a new one.", err) : NULL;
}
