/* Whether a stored document still says what its file does. */
#ifndef KNOWLEDGE_FRESHNESS_H
#define KNOWLEDGE_FRESHNESS_H

#include "knowledge/library.h"

enum freshness {
    FRESH,     /* a memory or an upload always is */
    REFRESHED, /* the file had changed and is stored anew, so the document has other chunks now */
    STALE,     /* the file is gone, unreadable or outside the roots */
};

/* Call it outside any transaction. It fails only if the store does. */
int freshness_check(const struct library *library, int64_t document_id, enum freshness *state,
                    struct error *err);

#endif
