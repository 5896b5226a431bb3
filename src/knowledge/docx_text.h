/* The paragraphs, tables and text boxes of a DOCX, as Markdown. */
#ifndef KNOWLEDGE_DOCX_TEXT_H
#define KNOWLEDGE_DOCX_TEXT_H

#include "base/buf.h"
#include "knowledge/docx_styles.h"

/* Appends the text of the body or of its notes. False if the part is damaged. */
bool docx_text_read(zip_t *zip, const char *part, const json_t *styles, struct buf *out);

#endif
