/* The handlers of the `rag` group. */
#ifndef OPS_RAG_H
#define OPS_RAG_H

#include "ops/call.h"

/* rag_write.c */
int rag_upload(struct op_call *call, json_t *result, struct error *err);
int rag_store_upload(struct op_call *call, json_t *result, struct error *err);
int rag_add_memory(struct op_call *call, json_t *result, struct error *err);
int rag_move(struct op_call *call, json_t *result, struct error *err);
int rag_move_many(struct op_call *call, json_t *result, struct error *err);
int rag_delete(struct op_call *call, json_t *result, struct error *err);

/* rag_read.c */
int rag_search(struct op_call *call, json_t *result, struct error *err);
int rag_list_documents(struct op_call *call, json_t *result, struct error *err);
int rag_list_folders(struct op_call *call, json_t *result, struct error *err);
int rag_list_memories(struct op_call *call, json_t *result, struct error *err);
int rag_list_chunks(struct op_call *call, json_t *result, struct error *err);

#endif
