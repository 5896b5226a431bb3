/* The faults that several formats share. Each sets the error and returns -1. */
#ifndef KNOWLEDGE_EXTRACT_FAULT_H
#define KNOWLEDGE_EXTRACT_FAULT_H

#include "base/error.h"

int extract_damaged(const char *path, const char *format, struct error *err);
int extract_locked(const char *path, struct error *err);
int extract_too_large(const char *path, struct error *err);

#endif
