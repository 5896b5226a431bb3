/* What consult uses of libcrypto. Call it only after libcrypto_need(). */
#ifndef OS_LIBS_LIBCRYPTO_H
#define OS_LIBS_LIBCRYPTO_H

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include "os/dynamic.h"

#define LIBCRYPTO_FUNCTIONS(X) \
    X(CRYPTO_memcmp)           \
    X(EVP_CIPHER_CTX_ctrl)     \
    X(EVP_CIPHER_CTX_free)     \
    X(EVP_CIPHER_CTX_new)      \
    X(EVP_CipherFinal_ex)      \
    X(EVP_CipherInit_ex)       \
    X(EVP_CipherUpdate)        \
    X(EVP_aes_256_gcm)         \
    X(SHA256)

DYNAMIC_DECLARE(libcrypto, LIBCRYPTO_FUNCTIONS);

/* Loads it, and checks that openssl.cnf has left it the algorithms that consult uses. */
int libcrypto_need(struct error *err);

#endif
