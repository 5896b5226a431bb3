/* An attempt, turned into an HTTP request. Everything here belongs to the attempt's arena. */
#ifndef BACKENDS_API_REQUEST_H
#define BACKENDS_API_REQUEST_H

#include "backends/backend.h"

/* What a request can do without, if the provider rejects it: the bits of an attempt's `avoid`. */
enum option {
    OPTION_EFFORT = 1 << 0,
    OPTION_STREAM = 1 << 1,
    OPTION_STREAM_OPTIONS = 1 << 2,
    OPTION_CACHE = 1 << 3,
    OPTION_STORE = 1 << 4,
    OPTION_SYSTEM = 1 << 5,     /* without it, the system text leads the first message */
    OPTION_LIMIT_NAME = 1 << 6, /* without it, the output limit goes by its other name */
};

struct request {
    /* For the wire to use, in place of the attempt's own. */
    const struct attempt *attempt;
    const char *system_prompt; /* or NULL */
    const struct message *messages;
    const char *effort; /* in the provider's words, or NULL */
    bool stream;

    /* For the wire to fill in. */
    const char *path;
    json_t *body;

    const struct wire *wire;
    json_t *headers;
    const char *url;
    unsigned options; /* those that it uses */
};

/* Fails if the provider's settings lack a known wire or a base URL. */
int request_build(struct request *request, const struct attempt *attempt, struct error *err);

/* Whether the option may be used. If so, it is noted as used. */
bool request_use(struct request *request, enum option option);

/* `version` and then `path`, unless the user has put the version in the base URL. */
const char *request_versioned(const struct request *request, const char *version, const char *path);

/* Adds {"role", "content"} to `list` for each message, with the content a plain string. */
void request_add_messages(const struct request *request, json_t *list);

/*
 * Puts each message's images ahead of its text in such a `list`, which has those messages last. A
 * plain string becomes a block of `text_type`.
 */
void request_add_images(const struct request *request, json_t *list, const char *text_type,
                        json_t *(*block_of)(const struct image *image));

/* A new string: the image as a data: URL. */
json_t *request_image_url(const struct image *image);

/* All the headers of a request to this provider, its key among them. */
json_t *request_headers(struct arena *arena, const struct provider *provider);

#endif
