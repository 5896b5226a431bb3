#include "knowledge/extract_pdf.h"

#include <string.h>

#include "base/str.h"
#include "base/utf8.h"
#include "knowledge/extract_fault.h"
#include "knowledge/extract_words.h"
#include "os/path.h"
#include "os/process.h"

#define TIMEOUT_S 120
#define MOST_PAGES_LISTED 10
#define EXIT_COPYING_FORBIDDEN 3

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

/* pdftotext ends every page with a form feed, and cannot tell a scanned one from a blank one. */
static const char *notice_of_empty_pages(struct arena *arena, const char *text)
{
    struct buf listed = {0};
    size_t count = 0, page = 1;
    for (const char *end; (end = strchr(text, '\f')); text = end + 1, page++)
        if (text + strspn(text, " \t\n") == end && ++count <= MOST_PAGES_LISTED)
            buf_printf(&listed, "%s%zu", count > 1 ? ", " : "", page);
    if (count > MOST_PAGES_LISTED)
        buf_printf(&listed, " and %zu more", count - MOST_PAGES_LISTED);
    return count ? arena_printf(
                       arena,
                       "No text was found on page%s %s. If the PDF has scanned pages, run it "
                       "through OCR, such as ocrmypdf, and add the result.",
                       count > 1 ? "s" : "", buf_finish(&listed, arena))
                 : NULL;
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
    const char *text = extract_whole_words(arena, buf_text(&output));
    buf_release(&output);
    if (!text[strspn(text, " \t\n\f")])
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s has no text, so its pages are probably scanned images. Run it "
                         "through OCR, such as ocrmypdf, and add the result.",
                         path);
    *document = (struct extracted){
        .text = text,
        .layout = LAYOUT_PROSE,
        .has_pages = true,
        .notice = notice_of_empty_pages(arena, text),
    };
    return 0;
}
