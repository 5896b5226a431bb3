#include "catalog/vault_cipher.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/base64.h"
#include "base/buf.h"
#include "os/libs/libcrypto.h"
#include "os/random.h"

enum {
    NONCE_SIZE = 12,
    TAG_SIZE = 16
};

void vault_cipher_new_master(struct master_key *master)
{
    random_fill(master->bytes, sizeof master->bytes);
}

const char *vault_cipher_id(struct arena *arena, const struct master_key *master)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    libcrypto.SHA256(master->bytes, sizeof master->bytes, digest);
    struct buf id = {0};
    for (size_t i = 0; i < MASTER_ID_LENGTH / 2; i++)
        buf_printf(&id, "%02x", digest[i]);
    return buf_finish(&id, arena);
}

/* Turns `length` bytes at `from` into as many at `to`. Sealing writes the tag; opening checks it.
 */
static bool transform(bool seals, const struct master_key *master, const char *name,
                      const unsigned char *nonce, const unsigned char *from, size_t length,
                      unsigned char *to, unsigned char *tag)
{
    EVP_CIPHER_CTX *cipher = must(libcrypto.EVP_CIPHER_CTX_new());
    int written;
    bool done =
        libcrypto.EVP_CipherInit_ex(cipher, libcrypto.EVP_aes_256_gcm(), NULL, master->bytes, nonce,
                                    seals) == 1 &&
        libcrypto.EVP_CipherUpdate(cipher, NULL, &written, (const void *)name, (int)strlen(name)) ==
            1 &&
        libcrypto.EVP_CipherUpdate(cipher, to, &written, from, (int)length) == 1 &&
        (seals ||
         libcrypto.EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_SET_TAG, TAG_SIZE, tag) == 1) &&
        libcrypto.EVP_CipherFinal_ex(cipher, to + length, &written) == 1 &&
        (!seals || libcrypto.EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_GET_TAG, TAG_SIZE, tag) == 1);
    libcrypto.EVP_CIPHER_CTX_free(cipher);
    return done;
}

const char *vault_cipher_seal(struct arena *arena, const struct master_key *master,
                              const char *name, const char *text)
{
    size_t length = strlen(text), size = NONCE_SIZE + length + TAG_SIZE;
    unsigned char *nonce = arena_alloc(arena, size), *body = nonce + NONCE_SIZE;
    random_fill(nonce, NONCE_SIZE);
    /* Only a lack of memory can fail it. */
    if (!transform(true, master, name, nonce, (const void *)text, length, body, body + length))
        abort();
    return base64_encode(arena, nonce, size);
}

const char *vault_cipher_open(struct arena *arena, const struct master_key *master,
                              const char *name, const char *sealed)
{
    size_t size;
    unsigned char *nonce = (unsigned char *)base64_decode(arena, sealed, &size);
    if (size <= NONCE_SIZE + TAG_SIZE)
        return NULL;
    size_t length = size - NONCE_SIZE - TAG_SIZE;
    unsigned char *body = nonce + NONCE_SIZE, *text = arena_alloc(arena, length + 1);
    bool is_whole = transform(false, master, name, nonce, body, length, text, body + length);
    return is_whole ? (const char *)text : NULL;
}
