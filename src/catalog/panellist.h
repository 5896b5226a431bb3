/*
 * Someone who can be asked: a name resolved to a provider, a model and its terms. It holds no key
 * and no URL, so a run can store it as it is and be resumed on the same models and prices.
 */
#ifndef CATALOG_PANELLIST_H
#define CATALOG_PANELLIST_H

#include "catalog/price.h"
#include "catalog/provider.h"

/* For a model whose row does not say. */
enum {
    PANELLIST_BUDGET_TOKENS = 16000,
    PANELLIST_TIMEOUT_S = 900
};

struct panellist {
    const char *name;     /* as the user wrote it: "claude-opus" */
    const char *slug;     /* unique on its panel, and safe in a URI or a file name */
    const char *provider; /* "anthropic", or "cli/codex" */
    const char *model;    /* as the provider knows it: "claude-opus-5-6"; "" for a CLI's default */
    const char *id;       /* provider/model */
    const char *identity; /* the same for every route to one model */
    const char *family;   /* models of one family tend to make the same mistakes */
    const char *stance;   /* a stance's name or a sentence, or NULL */
    const char *brief;    /* the stance as an instruction, or NULL */
    enum privacy privacy;
    struct price price;
    struct search_terms search; /* if it searches */
    int strength;               /* 0 to 100: a rough rank, for `auto` and the default synthesiser */
    bool reasons;               /* it thinks before it answers, and bills for that */
    bool searches;              /* it can use its provider's web search tool, or always searches */
    bool blind;                 /* it is known to take no images; any other is tried */
    int64_t window;             /* context window in tokens, or 0 if unknown */
    int64_t max_output;         /* the largest output limit that it accepts, or 0 if unknown */
    int64_t budget;             /* the output limit that it gets by default */
    int64_t timeout_ms;         /* for a call and all its attempts */
};

/* Whether it is an agent CLI, which can read the project for itself. */
bool panellist_is_advisor(const struct panellist *who);

/* Resolves an alias, `provider/model` or a vendor's bare id to a route that can be called now. */
struct panellist *panellist_resolve(struct catalog *catalog, const char *name, struct error *err);

/* A model goes to its vendor, else to OpenRouter, else to its vendor's signed-in CLI. */
enum via {
    VIA_ANY,
    VIA_OPENROUTER_FIRST,
    VIA_NO_ADVISOR
};
struct panellist *panellist_resolve_via(struct catalog *catalog, const char *name, enum via via,
                                        struct error *err);

/* Whether the catalogue, the price list or a local server has a model of just this name. */
bool panellist_is_listed(struct catalog *catalog, const char *name);

json_t *panellist_to_json(const struct panellist *who);

/* The strings stay owned by `json`. */
struct panellist *panellist_from_json(struct arena *arena, const json_t *json);

#endif
