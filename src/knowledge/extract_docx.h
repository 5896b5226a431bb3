/* DOCX: a zip archive of XML parts. */
#ifndef KNOWLEDGE_EXTRACT_DOCX_H
#define KNOWLEDGE_EXTRACT_DOCX_H

#include "knowledge/extract.h"

/* `bytes` is the whole file, and `path` is what errors call it. */
int extract_docx(struct arena *arena, const char *path, const struct buf *bytes,
                 struct extracted *document, struct error *err);

#endif
