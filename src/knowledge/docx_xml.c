#include "knowledge/docx_xml.h"

#include <expat.h>
#include <string.h>

#include "base/alloc.h"
#include "base/str.h"

#define DEPTH_LIMIT 500

/* Large, because an older expat reads an unfinished tag again with each block. */
#define BLOCK_BYTES ((int)MIB)

struct stream {
    XML_Parser parser;
    const struct xml_reader *reader;
    int depth;
    int skipped; /* the depth of the element being passed over, or 0 */
};

static const char *local_name(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (str_eq(local_name(*attributes), name))
            return attributes[1];
    return NULL;
}

static void on_start(void *data, const char *name, const char **attributes)
{
    struct stream *stream = data;
    if (++stream->depth > DEPTH_LIMIT)
        XML_StopParser(stream->parser, XML_FALSE);
    if (!stream->skipped &&
        !stream->reader->start(stream->reader->data, local_name(name), attributes))
        stream->skipped = stream->depth;
}

static void on_end(void *data, const char *name)
{
    struct stream *stream = data;
    if (!stream->skipped && stream->reader->end)
        stream->reader->end(stream->reader->data, local_name(name));
    if (stream->skipped == stream->depth--)
        stream->skipped = 0;
}

static void on_text(void *data, const char *text, int length)
{
    struct stream *stream = data;
    if (!stream->skipped && stream->reader->text)
        stream->reader->text(stream->reader->data, text, (size_t)length);
}

static void on_doctype(void *data, const char *name, const char *system_id, const char *public_id,
                       int has_subset)
{
    (void)name, (void)system_id, (void)public_id, (void)has_subset;
    XML_StopParser(((struct stream *)data)->parser, XML_FALSE);
}

static bool feed(XML_Parser parser, zip_file_t *file)
{
    for (;;) {
        void *block = XML_GetBuffer(parser, BLOCK_BYTES);
        zip_int64_t length = block ? libzip.zip_fread(file, block, BLOCK_BYTES) : -1;
        if (length < 0 || XML_ParseBuffer(parser, (int)length, length == 0) != XML_STATUS_OK)
            return false;
        if (length == 0)
            return true;
    }
}

bool xml_read_part(zip_t *zip, const char *part, const struct xml_reader *reader)
{
    zip_file_t *file = libzip.zip_fopen(zip, part, ZIP_FL_NOCASE);
    if (!file)
        return libzip.zip_name_locate(zip, part, ZIP_FL_NOCASE) < 0;
    struct stream stream = {.parser = must(XML_ParserCreate(NULL)), .reader = reader};
    XML_SetUserData(stream.parser, &stream);
    XML_SetElementHandler(stream.parser, on_start, on_end);
    XML_SetCharacterDataHandler(stream.parser, on_text);
    XML_SetStartDoctypeDeclHandler(stream.parser, on_doctype);
    bool whole = feed(stream.parser, file);
    XML_ParserFree(stream.parser);
    libzip.zip_fclose(file);
    return whole;
}
