/* Files, images and git diffs that go to the panel with a question. */
#ifndef CONTEXT_ATTACHMENT_H
#define CONTEXT_ATTACHMENT_H

#include "context/roots.h"

#define ATTACHMENT_LIMIT (5 * MIB)
#define ATTACHMENT_COUNT_LIMIT 32

/*
 * Reads each of `specs` (an array, or NULL): a path, {path, label} or {source:"git_diff", base,
 * head, repo_path, label}. One that is malformed, missing or refused fails them all.
 *
 * Returns an array, owned by the arena, of {label, source, bytes, encoding, text}. `label` is what
 * the models see: one line, unique in the array, and by default the path as given, made relative
 * where it lies under the working directory. `source` is the real path, or the diff's range.
 *
 * An image has, in place of `encoding` and `text`, {media_type, width, height, image_data}, the
 * last being the file in base64.
 */
json_t *attachments_load(struct arena *arena, const json_t *specs, const struct roots *roots,
                         struct error *err);

#endif
