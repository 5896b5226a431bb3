/* The OpenAPI 3.1 document: data/openapi.json, with a path for each tool. */
#ifndef WEB_OPENAPI_H
#define WEB_OPENAPI_H

#include "ops/op.h"

#define OPENAPI_TOOL_PREFIX "/tools/"

/* `tools` is NULL-ended. The arena owns the document. */
json_t *openapi_document(struct arena *arena, const struct op *const *tools);

#endif
