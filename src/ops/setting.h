/* The settings that `consult settings` knows. A new one is a row in setting.c and config_check.c.
 */
#ifndef OPS_SETTING_H
#define OPS_SETTING_H

#include "catalog/catalog.h"

struct engine;

/* What a change is checked against. */
struct setting_scene {
    struct engine *engine;
    struct catalog *below; /* everything but config.json */
    const json_t *config;  /* config.json as it is now */
};

struct setting {
    const char *key;      /* "defaults.tier" */
    const char *fallback; /* its default, as JSON; NULL if it has none */
    const char *help;
    const char *variable; /* one that overrides it, or NULL */
    const char *old_key;  /* a top-level key that means the same, or NULL */
    bool is_list;

    /* For what config_check() cannot know. It may tidy the value. NULL if there is nothing more. */
    int (*accept)(const struct setting_scene *scene, json_t *value, struct error *err);
};

/* Ends with a row that has no key. */
extern const struct setting setting_table[];

/* The parts of config.json in which any path can be set. NULL-ended. */
extern const char *const setting_sections[];

/* A place in config.json. */
struct setting_path {
    const char **keys;         /* NULL-ended */
    const struct setting *row; /* NULL under providers, models and tiers */
};

/* Reads a dotted key, in which "defaults." is optional. An unknown one is refused. */
int setting_find(const struct setting_scene *scene, const char *key, struct setting_path *path,
                 struct error *err);

/* What the typed text means there: JSON, names with commas between, or a string. */
json_t *setting_parse(const struct setting_scene *scene, const struct setting_path *path,
                      const char *text, struct error *err);

#endif
