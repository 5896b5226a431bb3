/* The `synthesis` of a study: one document, in the format that was asked for. */
#ifndef METHODS_DELPHI_DOCUMENT_H
#define METHODS_DELPHI_DOCUMENT_H

#include "methods/answers.h"

/* NULL-ended. The first is the default. */
extern const char *const document_formats[];

/*
 * `lead` and `prose` (which may be NULL) are Markdown. The outcome's claims and sources follow
 * them, or where it has no claims, the answers.
 */
const char *document_write(struct arena *arena, const char *lead, const char *prose,
                           const struct answers *answers, const json_t *outcome);

#endif
