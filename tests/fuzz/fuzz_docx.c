/*
 * DOCX. An input that starts as a zip archive is the whole file. Any other is XML parts with form
 * feeds between, which are packed here, so that no checksum stands between a mutation and expat.
 */
#include <zip.h>

#include "fuzz.h"
#include "knowledge/extract_docx.h"

static const char *const parts[] = {"word/document.xml", "word/styles.xml", "word/footnotes.xml",
                                    "_rels/.rels"};

static void add_parts(zip_t *zip, const char *at, const char *end)
{
    for (size_t i = 0; i < COUNT(parts) && at < end; i++) {
        const char *stop = memchr(at, '\f', (size_t)(end - at));
        size_t length = (size_t)((stop ? stop : end) - at);
        require(zip_file_add(zip, parts[i], zip_source_buffer(zip, at, length, 0), 0) >= 0);
        require(zip_set_file_compression(zip, i, ZIP_CM_STORE, 0) == 0);
        at = stop ? stop + 1 : end;
    }
}

static void pack(struct buf *file, const struct input *input)
{
    zip_source_t *archive = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *zip = zip_open_from_source(archive, ZIP_TRUNCATE, NULL);
    require(zip);
    zip_source_keep(archive);
    add_parts(zip, input->bytes, input->bytes + input->length);
    require(zip_close(zip) == 0 && zip_source_open(archive) == 0);
    char block[4 * KIB];
    for (zip_int64_t got; (got = zip_source_read(archive, block, sizeof block)) > 0;)
        buf_add(file, block, (size_t)got);
    zip_source_close(archive);
    zip_source_free(archive);
}

void fuzz_one(struct input *input)
{
    struct buf file = {0};
    if (!input->length || str_starts(input->text, "PK"))
        buf_add(&file, input->bytes, input->length);
    else
        pack(&file, input);

    struct extracted document;
    struct error err;
    if (extract_docx(input->arena, "a.docx", &file, &document, &err) == 0)
        require(fuzz_is_text(document.text) && !str_blank(document.text));
    else
        require(err.kind == ERROR_INVALID_INPUT && strstr(err.message, "a.docx"));
    buf_release(&file);
}
