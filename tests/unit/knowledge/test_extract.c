#include "knowledge/extract.h"

#include <zip.h>

#include "context/project.h"
#include "knowledge/extract_words.h"

#define FIXTURES TEST_DATA "/documents/"
#define RUN(text) "<w:r><w:t>" text "</w:t></w:r>"
#define PARAGRAPH(text) "<w:p>" RUN(text) "</w:p>"
#define STYLED(id, text) "<w:p><w:pPr><w:pStyle w:val='" id "'/></w:pPr>" RUN(text) "</w:p>"

/* The text, or else the error. */
static const char *read_file(struct arena *arena, const char *path)
{
    struct extracted document;
    struct error err;
    return extract_file(arena, path, &document, &err) < 0 ? arena_strdup(arena, err.message)
                                                          : document.text;
}

static const char *read_docx(struct arena *arena, const char *body, const char *styles)
{
    zip_t *zip = zip_open("made", ZIP_CREATE | ZIP_TRUNCATE, NULL);
    zip_file_add(zip, "word/document.xml", zip_source_buffer(zip, body, strlen(body), 0), 0);
    zip_file_add(zip, "word/styles.xml", zip_source_buffer(zip, styles, strlen(styles), 0), 0);
    assert_int_equal(zip_close(zip), 0);
    return read_file(arena, "made");
}

static void a_docx_comes_out_as_markdown(void **state)
{
    const char *text = read_file(*state, FIXTURES "handbook.docx");
    assert_contains(text, "## 2.1 Moorings\n\n| Vessel | Fee |\n| Catamaran | €40 |\n\n");
    assert_contains(text, "slipway clear.\n\nBeware of jellyfish.\n\n- Wear a lifejacket.\n");
}

static void headings_are_known_in_any_language(void **state)
{
    const char *styles = "<s><w:style w:styleId='berschrift2'><w:name w:val='heading 2'/></w:style>"
                         "<w:style w:styleId='Mine'><w:basedOn w:val='berschrift2'/></w:style>"
                         "<w:style w:styleId='Ring'><w:basedOn w:val='Ring'/></w:style></s>";
    const char *body =
        "<d>" STYLED("berschrift2", "A") STYLED("Mine", "B") STYLED("Ring", "# c") "</d>";
    assert_string_equal(read_docx(*state, body, styles), "## A\n\n## B\n\n    # c\n\n");
}

static void only_what_a_reader_sees_is_kept(void **state)
{
    const char *body = "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:t>a</w:t><w:tab/>"
                       "<w:del><w:delText>old</w:delText><w:br/></w:del><w:ins><w:t>b</w:t></w:ins>"
                       "<w:moveFrom><w:t>moved</w:t></w:moveFrom><w:instrText>PAGE</w:instrText>"
                       "<w:br/><w:t>c &amp; d</w:t></w:p>";
    assert_string_equal(read_docx(*state, body, "<s/>"), "a\tb\nc & d\n\n");
}

static void entities_and_broken_xml_are_refused(void **state)
{
    const char *entity = "<!DOCTYPE p [<!ENTITY e 'x'>]>" PARAGRAPH("&e;");
    assert_contains(read_docx(*state, entity, "<s/>"), "is damaged");
    assert_contains(read_docx(*state, "<w:tbl><w:txbxContent>" PARAGRAPH("a"), "<s/>"),
                    "is damaged");
}

static void typeset_words_are_made_whole(void **state)
{
    assert_string_equal(
        extract_whole_words(*state, "oﬃce hy\xC2\xADphen ca-\nfé well-known A-\nb 1 -\nc d-\nE"),
        "office hyphen café well-known A-\nb 1 -\nc d-\nE");
}

static void bytes_count_before_names_and_a_name_is_never_a_flag(void **state)
{
    shell(*state, "cp '" FIXTURES "handbook.pdf' ./-v; cp ./-v wrong.docx");
    assert_contains(read_file(*state, "-v"), "The harbour office");
    assert_contains(read_file(*state, "wrong.docx"), "The harbour office");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(a_docx_comes_out_as_markdown),
        project_test(headings_are_known_in_any_language),
        project_test(only_what_a_reader_sees_is_kept),
        project_test(entities_and_broken_xml_are_refused),
        arena_test(typeset_words_are_made_whole),
        project_test(bytes_count_before_names_and_a_name_is_never_a_flag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
