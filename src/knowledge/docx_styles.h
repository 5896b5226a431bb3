/* Which paragraph styles of a DOCX make headings and lists, whatever their language calls them. */
#ifndef KNOWLEDGE_DOCX_STYLES_H
#define KNOWLEDGE_DOCX_STYLES_H

#include "base/json.h"
#include "knowledge/docx_xml.h"

struct docx_style {
    int heading; /* its level from 1, or 0 */
    bool is_item;
};

/* NULL if the part is damaged. */
const json_t *docx_styles_read(struct arena *arena, zip_t *zip, const char *part);

struct docx_style docx_style_of(const json_t *styles, const char *id);

/* Takes in an element, such as <w:outlineLvl>, of a style or of one paragraph. */
void docx_style_apply(struct docx_style *style, const char *name, const char *value);

#endif
