/* Where systems keep the certificates that they trust. */
#ifndef OS_CERTIFICATES_H
#define OS_CERTIFICATES_H

#include "base/arena.h"

/* The system's file of PEM certificates, or NULL. `preferred`, unless NULL, is tried first. */
const char *certificates_bundle(struct arena *arena, const char *preferred);

#endif
