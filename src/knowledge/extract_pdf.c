#include "knowledge/extract_pdf.h"

#include <string.h>
#include <utf8proc.h>

#include "base/str.h"
#include "base/utf8.h"
#include "knowledge/extract_fault.h"
#include "os/path.h"
#include "os/process.h"

#define TIMEOUT_S 120
#define EXIT_COPYING_FORBIDDEN 3

#define SOFT_HYPHEN 0xAD
#define HYPHEN 0x2010
#define FIRST_LIGATURE 0xFB00

static const char *const ligatures[] = {"ff", "fi", "fl", "ffi", "ffl", "st", "st"};

/* The length of the character, which is put in `code`. */
static size_t read_char(const char *text, utf8proc_int32_t *code)
{
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, code);
    return length > 0 ? (size_t)length : 1;
}

static bool is_lower(utf8proc_int32_t code)
{
    return utf8proc_category(code) == UTF8PROC_CATEGORY_LL;
}

static bool continues_on_next_line(const char *rest)
{
    utf8proc_int32_t code = 0;
    if (*rest == '\n')
        read_char(rest + 1, &code);
    return is_lower(code);
}

const char *pdf_mend_words(struct arena *arena, const char *text)
{
    struct buf mended = {0};
    for (utf8proc_int32_t code, previous = 0; *text; previous = code) {
        const char *start = text;
        text += read_char(text, &code);
        bool breaks_word =
            (code == '-' || code == HYPHEN) && is_lower(previous) && continues_on_next_line(text);
        if (code == SOFT_HYPHEN || breaks_word)
            text += *text == '\n';
        else if (code >= FIRST_LIGATURE && code < FIRST_LIGATURE + (int)COUNT(ligatures))
            buf_puts(&mended, ligatures[code - FIRST_LIGATURE]);
        else
            buf_add(&mended, start, (size_t)(text - start));
    }
    return buf_finish(&mended, arena);
}

static int check_result(const struct process_result *result, const char *path, struct error *err)
{
    if (result->end == PROCESS_TOO_MUCH_OUTPUT)
        return extract_too_large(path, err);
    if (result->end == PROCESS_TIMED_OUT)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s took more than %d s to read. Split it into smaller files.", path,
                         TIMEOUT_S);
    if (result->code == 0)
        return 0;
    if (result->code == EXIT_COPYING_FORBIDDEN ||
        str_mentions(result->errors, "Incorrect password"))
        return extract_locked(path, err);
    return extract_damaged(path, "PDF", err);
}

int extract_pdf(struct arena *arena, const char *path, struct extracted *document,
                struct error *err)
{
    const char *program = process_find(arena, "pdftotext");
    if (!program)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s is a PDF, and pdftotext, which reads those, is not on PATH. Install "
                         "it with `apt install poppler-utils` or `brew install poppler`.",
                         path);
    /* A path that starts with / or ./ cannot be taken for a flag or a URL. */
    const char *file = *path == '/' ? path : path_join(arena, ".", path);
    const char *const argv[] = {program, "-enc", "UTF-8", "-eol", "unix", file, "-", NULL};
    const struct process_result *result = process_run(arena, &(struct process_spec){.argv = argv},
                                                      DOCUMENT_LIMIT, TIMEOUT_S * 1000, err);
    if (!result || check_result(result, path, err) < 0)
        return -1;
    struct buf output = {0};
    utf8_repair(&output, result->output, result->output_length);
    const char *text = pdf_mend_words(arena, buf_text(&output));
    buf_release(&output);
    if (!text[strspn(text, " \t\n\f")])
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s has no text, so its pages are probably scanned images. Run it "
                         "through OCR, such as ocrmypdf, and add the result.",
                         path);
    *document = (struct extracted){.text = text, .layout = LAYOUT_PROSE, .has_pages = true};
    return 0;
}
