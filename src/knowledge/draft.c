#include "knowledge/draft.h"

#include "base/hash.h"
#include "base/str.h"
#include "context/screen.h"
#include "knowledge/index.h"
#include "os/file.h"

static int64_t digest_of(struct arena *arena, struct chunks chunks)
{
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < chunks.count; i++) {
        const struct chunk *chunk = &chunks.list[i];
        const char *place =
            arena_printf(arena, "%lld %lld", (long long)chunk->page, (long long)chunk->line);
        hash = hash_text(hash_text(hash_text(hash, place), chunk->heading), chunk->text);
    }
    return (int64_t)(hash >> 1);
}

/* The page on which each line ends, by the line's number. */
static const int64_t *pages_of_lines(struct arena *arena, const char *text)
{
    size_t lines = 1 + str_count_lines(text, text + strlen(text));
    int64_t *pages = arena_array(arena, lines + 1, sizeof *pages), page = 1;
    for (size_t line = 1; *text; text++) {
        if (*text == '\f')
            page++;
        else
            pages[line] = page;
        line += *text == '\n';
    }
    return pages;
}

/* The lines of text from a PDF or a DOCX are not ones that the reader could find. */
static void place_finds(struct arena *arena, const struct extracted *source, json_t *finds)
{
    if (source->has_lines || !json_array_size(finds))
        return;
    const int64_t *pages = source->has_pages ? pages_of_lines(arena, source->text) : NULL;
    js_each (find, finds) {
        if (pages)
            js_set_int(find, "page", pages[js_int(find, "line", 0)]);
        json_object_del(find, "line");
    }
}

struct draft draft_of_text(const struct library *library, struct arena *arena,
                           struct extracted source)
{
    struct draft draft = {.notice = source.notice, .redacted = js_own(arena, json_array())};
    draft.text = screen_outbound(library->catalog, arena, source.text, draft.redacted);
    place_finds(arena, &source, draft.redacted);
    source.text = draft.text;
    draft.chunks = chunk_document(arena, &source);
    draft.digest = digest_of(arena, draft.chunks);
    return draft;
}

int draft_of_file(const struct library *library, struct arena *arena, const char *path,
                  struct draft *draft, struct error *err)
{
    const char *stamp = file_version(arena, path);
    struct extracted source;
    if (extract_file(arena, path, &source, err) < 0)
        return -1;
    *draft = draft_of_text(library, arena, source);
    draft->stamp = stamp;
    return 0;
}

static int store_chunks(struct store *store, struct chunks chunks,
                        const struct document_record *document, struct error *err)
{
    for (size_t i = 0; i < chunks.count; i++) {
        const struct chunk *chunk = &chunks.list[i];
        struct chunk_record row = {
            .document_id = document->id,
            .position = (int64_t)i,
            .page = chunk->page,
            .line = chunk->line,
            .heading = chunk->heading,
            .text = chunk->text,
        };
        if (documents_insert_chunk(store, &row, err) < 0 ||
            index_add(store, row.id, document->title, row.heading, row.text, err) < 0)
            return -1;
    }
    return 0;
}

int draft_store(struct store *store, const struct draft *draft, struct document_record *document,
                struct error *err)
{
    bool is_same = document->id && document->digest == draft->digest;
    document->digest = draft->digest;
    document->stamp = draft->stamp;
    int status = document->id ? documents_update(store, document, err)
                              : documents_insert(store, document, err);
    if (status < 0 || is_same)
        return status;
    if (documents_delete_chunks(store, document->id, err) < 0)
        return -1;
    return store_chunks(store, draft->chunks, document, err);
}
