/* The `rag` group: the library of documents and memories. */
#include "knowledge/ingest.h"
#include "knowledge/memories.h"
#include "ops/rag.h"
#include "ops/table.h"

static const struct param paths = {
    .name = "paths",
    .type = PARAM_TEXTS,
    .required = true,
    .min = 1,
    .max = 100000,
    .help = "Files and directories to add",
};

const struct param param_if_exists = {
    .name = "ifExists",
    .choices = if_exists_names,
    .help = "For a file that is stored already (default skip)",
};

const struct param param_into_folder = {
    .name = "folder",
    .help = "File them under this name",
    .hint = "A label",
};

static const struct param shared = {
    .name = "shared",
    .type = PARAM_BOOLEAN,
    .help = "Let every project see it",
    .hint = "With all projects",
};

const struct op op_rag_upload_files = {
    .name = "rag_upload_files",
    .group = "rag",
    .summary = "Store files and directories, for searches and consultations to draw on",
    .description = "Stores text, code, PDF and DOCX files or directories for search and "
                   "consultations. Add a directory again to sync it. For one question, attach.",
    .params = PARAMS(&paths, &param_if_exists, &param_into_folder, &shared),
    .flags = OP_TOOL,
    .handler = rag_upload,
};

static const struct param query = {
    .name = "query",
    .required = true,
    .help = "What to look for",
};

static const struct param top_k = {
    .name = "topK",
    .type = PARAM_INTEGER,
    .min = 1,
    .max = 1000,
    .help = "The most passages to give (default 4)",
};

static const struct param min_score = {
    .name = "minScore",
    .type = PARAM_NUMBER,
    .max = 1,
    .help = "Leave out passages that score less, from 0 to 1 (default 0.35)",
    .hint = "0-1, default 0.35",
};

const struct op op_rag_search = {
    .name = "rag_search",
    .group = "rag",
    .summary = "Find passages in the stored documents and memories",
    .description = "Finds passages in stored documents and memories. Not a grep of the project.",
    .params = PARAMS(&query, DOCUMENT_PARAMS, &top_k, &min_score),
    .flags = OP_TOOL | OP_READ_ONLY,
    .handler = rag_search,
};

static const struct param offset = {
    .name = "offset",
    .type = PARAM_INTEGER,
    .max = 1e9,
    .help = "Leave out this many at the start (default 0)",
};

static const struct param in_folder = {
    .name = "folder",
    .help = "List only this folder",
};

const struct op op_rag_list_docs = {
    .name = "rag_list_docs",
    .group = "rag",
    .summary = "List the stored documents",
    .description = "Lists stored documents and their ids.",
    .params = PARAMS(&in_folder, &offset),
    .flags = OP_TOOL | OP_READ_ONLY,
    .handler = rag_list_documents,
};

const struct op op_rag_list_folders = {
    .name = "rag_list_folders",
    .group = "rag",
    .summary = "List the folders that documents are filed under",
    .description = "Lists document folders.",
    .params = PARAMS(&offset),
    .flags = OP_TOOL | OP_READ_ONLY,
    .handler = rag_list_folders,
};

static const struct param document_id = {
    .name = "documentId",
    .type = PARAM_ID,
    .required = true,
    .help = "The document's id, from `consult docs list`",
};

const struct op op_rag_get_doc_chunks = {
    .name = "rag_get_doc_chunks",
    .group = "rag",
    .summary = "Print a document's passages as they are stored",
    .description = "Reads a stored document. offset is a chunkIndex.",
    .params = PARAMS(&document_id, &offset),
    .flags = OP_TOOL | OP_READ_ONLY,
    .handler = rag_list_chunks,
};

static const struct param title = {
    .name = "title",
    .required = true,
    .help = "What it is about, in a few words",
};

static const struct param content = {
    .name = "content",
    .required = true,
    .help = "What to remember",
};

static const struct param category = {
    .name = "category",
    .required = true,
    .choices = memory_categories,
    .help = "What kind of thing it is",
};

const struct op op_rag_add_memory = {
    .name = "rag_add_memory",
    .group = "rag",
    .summary = "Keep a note, to be searched with the documents",
    .description = "Saves a lasting decision or fact, searched with the documents.",
    .params = PARAMS(&title, &content, &category, &shared),
    .flags = OP_TOOL,
    .handler = rag_add_memory,
};

const struct op op_rag_list_memories = {
    .name = "rag_list_memories",
    .group = "rag",
    .summary = "List the memories",
    .description = "Lists saved memories.",
    .params = PARAMS(&offset),
    .flags = OP_TOOL | OP_READ_ONLY,
    .handler = rag_list_memories,
};

static const struct param to_folder = {
    .name = "folder",
    .required = true,
    .help = "The folder's name, or / for none",
};

const struct op op_rag_update_doc_folder = {
    .name = "rag_update_doc_folder",
    .group = "rag",
    .summary = "File a document under another folder",
    .description = "Moves a document to a folder; / is none.",
    .params = PARAMS(&document_id, &to_folder),
    .flags = OP_TOOL,
    .handler = rag_move,
};

const struct op op_rag_delete_document = {
    .name = "rag_delete_document",
    .group = "rag",
    .summary = "Forget a document or a memory; its file stays",
    .description = "Forgets a document or memory. Its file stays.",
    .params = PARAMS(&document_id),
    .flags = OP_TOOL,
    .handler = rag_delete,
};

static const struct param mappings = {
    .name = "mappings",
    .type = PARAM_MOVES,
    .required = true,
    .max = 100000,
    .help = "Each document's id and its new folder",
};

const struct op op_rag_bulk_update_folders = {
    .name = "rag_bulk_update_folders",
    .group = "rag",
    .summary = "File several documents at once",
    .description = "Moves documents, all or none.",
    .params = PARAMS(&mappings),
    .flags = OP_TOOL,
    .handler = rag_move_many,
};
