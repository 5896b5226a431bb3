#include "knowledge/extract.h"

#include <string.h>
#include <strings.h>

#include "base/str.h"
#include "base/text.h"
#include "knowledge/extract_docx.h"
#include "knowledge/extract_fault.h"
#include "knowledge/extract_pdf.h"
#include "os/file.h"
#include "os/path.h"

#define ZIP_SIGNATURE "PK\x03\x04"
#define OLE_SIGNATURE "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"

/* Readers allow a PDF's signature anywhere in this many bytes. */
#define PDF_HEADER_BYTES KIB

#define MARKDOWN_EXTENSIONS "md markdown mdx mdown mkd qmd rmd"
#define CODE_EXTENSIONS                                                                          \
    "c h cc cpp cxx hh hpp m mm cs java kt kts scala go rs zig swift py pyi rb php pl lua r jl " \
    "js jsx mjs cjs ts tsx vue svelte dart ex exs erl hs ml clj sh bash zsh ps1 sql proto tf "   \
    "css scss json jsonc yaml yml toml ini xml cmake gradle"

static bool has_extension(const char *path, const char *extensions)
{
    const char *dot = strrchr(path_name(path), '.');
    for (const char *at = extensions; dot && *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        if (strlen(dot + 1) == length && !strncasecmp(dot + 1, at, length))
            return true;
        at += length;
    }
    return false;
}

static enum layout layout_of(const char *path, const char *text)
{
    if (str_starts(text, "#!/") || has_extension(path, CODE_EXTENSIONS))
        return LAYOUT_CODE;
    return has_extension(path, MARKDOWN_EXTENSIONS) ? LAYOUT_MARKDOWN : LAYOUT_PROSE;
}

static bool is_pdf(const char *path, const struct buf *bytes)
{
    return str_starts(buf_text(bytes), "%PDF-") ||
           (has_extension(path, "pdf") &&
            memmem(buf_text(bytes), MIN(bytes->length, PDF_HEADER_BYTES), "%PDF-", 5));
}

/* Office keeps both its old formats and its encrypted new ones in this container. */
static int refuse_ole(const char *path, const struct buf *bytes, struct error *err)
{
    static const char stream[] = "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e";
    if (memmem(bytes->data, bytes->length, stream, sizeof stream))
        return extract_locked(path, err);
    return fail_with(err, ERROR_INVALID_INPUT,
                     "%s is in an old Office format, such as .doc. Save it as DOCX or PDF, and add "
                     "that.",
                     path);
}

static int extract_text(struct arena *arena, const char *path, const struct buf *bytes,
                        struct extracted *document, struct error *err)
{
    const char *text = text_decode(arena, buf_text(bytes), bytes->length, NULL);
    if (text && str_blank(text))
        return fail_with(err, ERROR_INVALID_INPUT, "%s is empty. Add a file that has text in it.",
                         path);
    /* Text under such a name is most often the error page of a download that failed. */
    if (has_extension(path, "pdf docx"))
        return extract_damaged(path, has_extension(path, "pdf") ? "PDF" : "DOCX", err);
    if (!text)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s is a binary file. Convert it to text, Markdown, PDF or DOCX.", path);
    *document =
        (struct extracted){.text = text, .layout = layout_of(path, text), .has_lines = true};
    return 0;
}

static int extract_bytes(struct arena *arena, const char *path, const struct buf *bytes,
                         struct extracted *document, struct error *err)
{
    if (is_pdf(path, bytes))
        return extract_pdf(arena, path, document, err);
    if (str_starts(buf_text(bytes), ZIP_SIGNATURE))
        return extract_docx(arena, path, bytes, document, err);
    if (str_starts(buf_text(bytes), OLE_SIGNATURE))
        return refuse_ole(path, bytes, err);
    return extract_text(arena, path, bytes, document, err);
}

int extract_file(struct arena *arena, const char *path, struct extracted *document,
                 struct error *err)
{
    struct buf bytes = {0};
    int status = file_read(path, DOCUMENT_LIMIT, &bytes, err);
    if (status == 0)
        status = extract_bytes(arena, path, &bytes, document, err);
    buf_release(&bytes);
    return status;
}

bool extract_is_worth_trying(const char *path, const struct buf *head)
{
    if (is_pdf(path, head) || has_extension(path, "pdf docx doc"))
        return true;
    struct arena *arena = arena_new();
    bool has_text = !str_blank(text_decode(arena, buf_text(head), head->length, NULL));
    arena_free(arena);
    return has_text;
}
