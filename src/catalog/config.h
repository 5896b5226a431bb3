/* The user's settings files. */
#ifndef CATALOG_CONFIG_H
#define CATALOG_CONFIG_H

#include "base/json.h"

#define CONFIG_LIMIT (512 * KIB)

/* In the order in which they are merged. */
enum config_file {
    CONFIG_STANCES,
    CONFIG_MODELS,
    CONFIG_MAIN,
    CONFIG_FILE_COUNT
};

/*
 * Reads and checks one file of the home folder, as a layer to merge over `below`. The arena owns
 * it. A file that is absent or empty is an empty layer.
 */
json_t *config_read(struct arena *arena, const char *home, enum config_file file,
                    const json_t *below, struct error *err);

const char *config_path(struct arena *arena, const char *home, enum config_file file);

/* Any settings file as JSON, with no check of its shape. The arena owns it. */
json_t *config_parse(struct arena *arena, const char *path, struct error *err);

/*
 * "FILE, line N" for the member that `under` (unless NULL) and then the NULL-ended `keys` lead to
 * in a file that has been parsed. An item of a list has its index for a key.
 */
const char *config_place(struct arena *arena, const char *path, const char *under,
                         const char *const *keys);

#endif
