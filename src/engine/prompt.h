/* A prompt in parts, so that it can be fitted to each model's context window. */
#ifndef ENGINE_PROMPT_H
#define ENGINE_PROMPT_H

#include "backends/backend.h"

/* When a prompt is too long, parts of a lower rank are trimmed away before any of a higher one. */
enum rank {
    RANK_MATERIAL,
    RANK_ANSWER,
    RANK_QUESTION,
    RANK_FIXED
};

struct part {
    const char *text;
    const char *label; /* what a report of trimming calls it */
    enum rank rank;
    const struct image *image; /* that the text speaks of, or NULL */
    const char *stand_in;      /* the text for a model that is not shown the image */
    struct part *next;
    bool ends_turn;
};

/* Start from `{0}`. Parts are joined with nothing between them. */
struct prompt {
    const char *system_prompt;
    struct part *first, *last;
    const struct part *last_shared; /* other calls begin with the same parts, up to this one */
};

/* Adds text that is never trimmed. The prompt keeps the pointer. */
void prompt_add(struct arena *arena, struct prompt *prompt, const char *text);
void prompt_add_trimmable(struct arena *arena, struct prompt *prompt, enum rank rank,
                          const char *label, const char *text);

/* Adds a copy of a part, whose image is sent ahead of all the text of its turn. */
void prompt_add_part(struct arena *arena, struct prompt *prompt, const struct part *part);

/* Ends a turn of a conversation. The first is the user's, and then the two take turns. */
void prompt_end_turn(struct prompt *prompt);

/* A prompt with the same text, which can be added to without changing the first. */
struct prompt prompt_copy(struct arena *arena, const struct prompt *prompt);

/* The same with each image's stand-in, and no image. */
struct prompt prompt_without_images(struct arena *arena, const struct prompt *prompt);

/* 0 if it has no images. */
int64_t prompt_image_tokens(const struct prompt *prompt);

/* Of the text alone. */
size_t prompt_bytes(const struct prompt *prompt);
uint64_t prompt_hash(const struct prompt *prompt, uint64_t hash);

/* An estimate that errs high, even for the small vocabularies of local models. */
int64_t prompt_tokens(const struct prompt *prompt);

struct fitted {
    struct message *messages;
    size_t message_count;
    int64_t tokens;    /* as prompt_tokens() counts, with the system prompt */
    size_t bytes;      /* as prompt_bytes() does */
    bool question_cut; /* trimming all else was not enough */
    json_t *trimmed;   /* [{label, kept_bytes, of_bytes}], or NULL if nothing was */
};

/*
 * Joins the parts, cutting the middle out of the longest trimmable ones until the whole is within
 * both limits (0 for none). False if even the fixed parts and images are too long.
 */
bool prompt_fit(struct arena *arena, const struct prompt *prompt, int64_t most_tokens,
                size_t most_bytes, struct fitted *fitted);

#endif
