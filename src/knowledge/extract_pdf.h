/* PDF, read by Poppler's pdftotext in a child process, where a bad file can do no harm. */
#ifndef KNOWLEDGE_EXTRACT_PDF_H
#define KNOWLEDGE_EXTRACT_PDF_H

#include "knowledge/extract.h"

int extract_pdf(struct arena *arena, const char *path, struct extracted *document,
                struct error *err);

#endif
