/*
 * The vault's cryptography. docs/keys.md gives the format, which may not change. It needs
 * libcrypto, which is loaded when a master key is fetched or kept.
 */
#ifndef CATALOG_VAULT_CIPHER_H
#define CATALOG_VAULT_CIPHER_H

#include <stdbool.h>

#include "base/arena.h"

#define MASTER_ID_LENGTH 16

struct master_key {
    unsigned char bytes[32];
};

void vault_cipher_new_master(struct master_key *master);

/* A fingerprint in hexadecimal, which names the key and tells it from any other. */
const char *vault_cipher_id(struct arena *arena, const struct master_key *master);

/* AES-256-GCM with `name` as associated data: base64 of a fresh nonce, the cipher text and tag. */
const char *vault_cipher_seal(struct arena *arena, const struct master_key *master,
                              const char *name, const char *text);

/* NULL unless `sealed` is just what was sealed, with this key and under this name. */
const char *vault_cipher_open(struct arena *arena, const struct master_key *master,
                              const char *name, const char *sealed);

#endif
