#include "knowledge/extract_docx.h"

#include "base/alloc.h"
#include "base/str.h"
#include "knowledge/docx_text.h"
#include "knowledge/extract_fault.h"
#include "knowledge/extract_words.h"

#define PART_LIMIT 65535

struct package {
    struct arena *arena;
    zip_t *zip;
    const char *body; /* the name of its main part */
};

/* Counts no further than just past `limit`. Damage is left for whoever reads the part to find. */
static size_t unpacked_size(zip_t *zip, zip_uint64_t index, size_t limit)
{
    zip_stat_t claimed;
    if (libzip.zip_stat_index(zip, index, 0, &claimed) == 0 && claimed.size > limit)
        return limit + 1;
    zip_file_t *file = libzip.zip_fopen_index(zip, index, 0);
    if (!file)
        return 0;
    char block[16 * KIB];
    size_t size = 0;
    for (zip_int64_t got; size <= limit && (got = libzip.zip_fread(file, block, sizeof block)) > 0;)
        size += (size_t)got;
    libzip.zip_fclose(file);
    return size;
}

static int check_parts(zip_t *zip, const char *path, struct error *err)
{
    zip_uint64_t count = (zip_uint64_t)libzip.zip_get_num_entries(zip, 0);
    if (count > PART_LIMIT)
        return extract_damaged(path, "DOCX", err);
    size_t total = 0;
    for (zip_uint64_t i = 0; i < count; i++) {
        zip_stat_t part;
        if (libzip.zip_stat_index(zip, i, 0, &part) == 0 && part.encryption_method != ZIP_EM_NONE)
            return extract_locked(path, err);
        total += unpacked_size(zip, i, DOCUMENT_LIMIT - total);
        if (total > DOCUMENT_LIMIT)
            return extract_too_large(path, err);
    }
    return 0;
}

/* Word on the web calls the main part document2.xml. */
static bool note_body(void *data, const char *name, const char **attributes)
{
    struct package *package = data;
    const char *target = xml_attribute(attributes, "Target");
    if (str_eq(name, "Relationship") && target &&
        str_ends(xml_attribute(attributes, "Type"), "/officeDocument"))
        package->body = arena_strdup(package->arena, target + (*target == '/'));
    return true;
}

/* NULL if a part is damaged. */
static const char *read_text(const struct package *package)
{
    const json_t *styles = docx_styles_read(package->arena, package->zip, "word/styles.xml");
    struct buf text = {0}, notes = {0};
    bool whole = styles && docx_text_read(package->zip, package->body, styles, &text) &&
                 docx_text_read(package->zip, "word/footnotes.xml", styles, &notes) &&
                 docx_text_read(package->zip, "word/endnotes.xml", styles, &notes);
    if (notes.length)
        buf_printf(&text, "# Notes\n\n%s", notes.data);
    const char *mended = whole ? extract_whole_words(package->arena, buf_text(&text)) : NULL;
    buf_release(&text);
    buf_release(&notes);
    return mended;
}

static int read_package(struct package *package, const char *path, struct extracted *document,
                        struct error *err)
{
    if (check_parts(package->zip, path, err) < 0)
        return -1;
    struct xml_reader relationships = {.start = note_body, .data = package};
    if (!xml_read_part(package->zip, "_rels/.rels", &relationships))
        return extract_damaged(path, "DOCX", err);
    if (!str_starts(package->body, "word/") ||
        libzip.zip_name_locate(package->zip, package->body, ZIP_FL_NOCASE) < 0)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s is a zip archive with no Word document in it. Unpack it, or export it "
                         "as DOCX, PDF or text.",
                         path);
    const char *text = read_text(package);
    if (!text)
        return extract_damaged(path, "DOCX", err);
    if (str_blank(text))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s has no text. If it holds scanned images, export it as PDF, run that "
                         "through OCR, and add the result.",
                         path);
    *document = (struct extracted){.text = text, .layout = LAYOUT_MARKDOWN};
    return 0;
}

int extract_docx(struct arena *arena, const char *path, const struct buf *bytes,
                 struct extracted *document, struct error *err)
{
    if (dynamic_need(&libzip_library, err) < 0)
        return -1;
    zip_source_t *source =
        must(libzip.zip_source_buffer_create(bytes->data, bytes->length, 0, NULL));
    zip_t *zip = libzip.zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (!zip) {
        libzip.zip_source_free(source);
        return extract_damaged(path, "DOCX", err);
    }
    int status =
        read_package(&(struct package){arena, zip, "word/document.xml"}, path, document, err);
    libzip.zip_discard(zip);
    return status;
}
