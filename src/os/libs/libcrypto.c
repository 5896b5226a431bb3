#include "os/libs/libcrypto.h"

#include <stdbool.h>

static bool offers_algorithms(void)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    EVP_CIPHER_CTX *cipher = libcrypto.EVP_CIPHER_CTX_new();
    bool offers =
        cipher && libcrypto.SHA256((const unsigned char *)"", 0, digest) &&
        libcrypto.EVP_CipherInit_ex(cipher, libcrypto.EVP_aes_256_gcm(), NULL, NULL, NULL, 1) == 1;
    libcrypto.EVP_CIPHER_CTX_free(cipher);
    return offers;
}

int libcrypto_need(struct error *err)
{
    if (dynamic_need(&libcrypto_library, err) < 0)
        return -1;
    if (offers_algorithms())
        return 0;
    return fail_with(err, ERROR_INTERNAL,
                     "OpenSSL is set up here without SHA-256 or AES-256-GCM. Activate its default "
                     "provider in openssl.cnf, or set OPENSSL_CONF=/dev/null.");
}
