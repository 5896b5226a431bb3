/* Documents, memories and their chunks in the store. A project sees its own and the shared ones. */
#ifndef STORE_DOCUMENTS_H
#define STORE_DOCUMENTS_H

#include "base/json.h"
#include "store/store.h"

struct document_record {
    int64_t id; /* 0 if there is no such document */
    const char *project, *title, *folder;
    bool shared;
    int64_t created_ms;
    int64_t digest;                 /* of its chunks */
    const char *path, *stamp;       /* a file's; an upload has no path */
    bool named;                     /* the file was added by its name, not found in a folder */
    const char *category, *content; /* a memory's */
};

struct chunk_record {
    int64_t id, document_id, position, page, line;
    const char *heading, *text;
};

/* Among those that the project sees. */
int documents_find(struct store *store, struct arena *arena, const char *project, int64_t id,
                   struct document_record *document, struct error *err);

/* The oldest of the project's own that has this path. */
int documents_find_path(struct store *store, struct arena *arena, const char *project,
                        const char *path, struct document_record *document, struct error *err);

/* The oldest of the project's own that was uploaded under this name, and so has no path. */
int documents_find_upload(struct store *store, struct arena *arena, const char *project,
                          const char *title, struct document_record *document, struct error *err);

/* Those that write belong inside the caller's transaction. An insert sets the record's id. */
int documents_insert(struct store *store, struct document_record *document, struct error *err);
int documents_insert_chunk(struct store *store, struct chunk_record *chunk, struct error *err);

/* Writes its folder, shared, named, stamp and digest. */
int documents_update(struct store *store, const struct document_record *document,
                     struct error *err);

int documents_delete_chunks(struct store *store, int64_t id, struct error *err);
int documents_delete(struct store *store, int64_t id, struct error *err);

/* The project's own files under a real path, as [{id, path, named}]. */
json_t *documents_under(struct store *store, struct arena *arena, const char *project,
                        const char *directory, struct error *err);

/* A part of a list. A negative limit is none. */
struct span {
    int64_t offset, limit;
};

/* [{id, title, folder, createdAt, chunkCount, sourcePath, category, shared}]; any folder if NULL.
 */
json_t *documents_list(struct store *store, struct arena *arena, const char *project,
                       const char *folder, struct span span, struct error *err);

/* [{name, count}] */
json_t *documents_folders(struct store *store, struct arena *arena, const char *project,
                          struct span span, struct error *err);

/* [{id, category, title, content, createdAt, shared}] */
json_t *documents_memories(struct store *store, struct arena *arena, const char *project,
                           struct span span, struct error *err);

/* [{id, chunkIndex, content, heading, page, line}] */
json_t *documents_chunks(struct store *store, struct arena *arena, int64_t id, struct span span,
                         struct error *err);

#endif
