/* The shape that settings must have. */
#ifndef CATALOG_CONFIG_CHECK_H
#define CATALOG_CONFIG_CHECK_H

#include "base/json.h"

struct config_fault {
    const char *keys[12]; /* the way to the faulty member, NULL-ended */
    const char *message;
};

/*
 * Whether `layer` can be merged over `below`. An unknown key is refused only when it looks like a
 * slip for a known one, so that files of other versions and of consult-mcp-server still load.
 */
bool config_check(struct arena *arena, const json_t *layer, const json_t *below,
                  struct config_fault *fault);

#endif
