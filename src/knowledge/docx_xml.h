/* The XML parts of a DOCX, read as streams. */
#ifndef KNOWLEDGE_DOCX_XML_H
#define KNOWLEDGE_DOCX_XML_H

#include <stdbool.h>
#include <stddef.h>

#include "os/libs/libzip.h"

/* Names come without their namespace. `end` and `text` may be NULL. */
struct xml_reader {
    /* Returning false passes over the element: its contents, and its end. */
    bool (*start)(void *data, const char *name, const char **attributes);
    void (*end)(void *data, const char *name);
    void (*text)(void *data, const char *text, size_t length);
    void *data;
};

/*
 * False if the part is damaged; a missing part is an empty one. A document type counts as damage:
 * no office suite writes one, and without it no entity can be defined.
 */
bool xml_read_part(zip_t *zip, const char *part, const struct xml_reader *reader);

/* NULL if there is none. */
const char *xml_attribute(const char **attributes, const char *name);

#endif
