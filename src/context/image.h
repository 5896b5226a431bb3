/* Knowing an image, and its size, by its first bytes. Nothing is decoded. */
#ifndef CONTEXT_IMAGE_H
#define CONTEXT_IMAGE_H

#include <stddef.h>
#include <stdint.h>

struct image_header {
    const char *format;     /* "PNG", or NULL if the bytes begin as no image does */
    const char *media_type; /* NULL for a format that models do not take */
    int64_t width, height;  /* in pixels; 0 if the header is damaged */
};

struct image_header image_identify(const void *bytes, size_t length);

/* How many tokens an image is taken to be. Models differ, so this errs high. */
int64_t image_tokens(int64_t width, int64_t height);

#endif
