/*
 * A request's JSON as the bytes to send. A panel sends the same attachments to every member, so
 * long strings are cut into blocks, and each block is written once for all the bodies that have it.
 */
#ifndef NET_BODY_H
#define NET_BODY_H

#include "base/json.h"

/*
 * What js_dump() would give, as a NULL-ended list of pieces that are not empty. `blocks` is an
 * object that the bodies share, at first empty. The pieces last while both it and `arena` do.
 */
const char **body_pieces(struct arena *arena, json_t *blocks, const json_t *value);

#endif
