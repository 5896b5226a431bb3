#include "web/report/page.h"

#include <inttypes.h>
#include <string.h>

#include "base/embed.h"
#include "base/hash.h"
#include "base/str.h"
#include "engine/lifecycle.h"
#include "os/file.h"
#include "os/path.h"
#include "web/report/parts.h"

#define POLICY "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"

/* From the top. A part is shown if its field, or what `needs` names within that, is not empty. */
static const struct section {
    const char *field;
    report_part *draw; /* NULL for the rounds, which are a piece for each card */
    const char *needs;
} sections[] = {
    {"run", part_header, NULL},
    {"alerts", part_alerts, NULL},
    {"verdict", part_verdict, NULL},
    {"question", part_question, NULL},
    {"plan", part_plan, NULL},
    {"turns", part_turns, NULL},
    {"steps", part_steps, NULL},
    {"claims", part_claims, NULL},
    {"agreement", part_agreement, NULL},
    {"sources", part_sources, NULL},
    {"scores", part_scores, NULL},
    {"peer_ranking", part_ranking, NULL},
    {"votes", part_votes, NULL},
    {"evaluation", part_evaluation, NULL},
    {"review", part_review, NULL},
    {"positions", part_positions, NULL},
    {"rounds", NULL, NULL},
    {"seating", part_seating, NULL},
    {"timeline", part_timeline, NULL},
    {"costs", part_costs, "by_role"},
    {"replies", part_replies, NULL},
};

struct assembly {
    struct html html;
    const json_t *known;
    json_t *pieces;
};

/* A piece depends on its data alone, so an unchanged one is known without being drawn. */
static json_t *add_piece(struct assembly *page, const char *name, report_part *draw,
                         const json_t *data)
{
    struct arena *arena = page->html.arena;
    const char *hash =
        arena_printf(arena, "%016" PRIx64, hash_text(HASH_START, js_dump(arena, data)));
    json_t *piece = js_push(page->pieces, json_pack("{ssss}", "name", name, "hash", hash));
    if (!str_eq(json_string_value(json_object_get(page->known, name)), hash)) {
        draw(&page->html, data);
        js_set_str(piece, "html", buf_text(&page->html.out));
        buf_release(&page->html.out);
    }
    return piece;
}

static void add_rounds(struct assembly *page, const json_t *rounds)
{
    struct arena *arena = page->html.arena;
    js_each (round, rounds) {
        const char *name = arena_printf(arena, "round-%zu", round_index + 1);
        json_t *title = js_own(arena, json_pack("{si}", "number", (int)round_index + 1));
        js_copy(title, round, "title");
        add_piece(page, name, part_round_title, title);
        js_each (card, js_at(round, "answers")) {
            const char *own = arena_printf(arena, "%s-%s", name, js_str_or(card, "slug", ""));
            js_set_str(add_piece(page, own, part_card, card), "grid", name);
        }
    }
}

static json_t *assemble(struct html html, const json_t *detail, const json_t *known)
{
    struct assembly page = {html, known, json_array()};
    for (const struct section *at = sections; at < sections + COUNT(sections); at++) {
        const json_t *data = js_at(detail, at->field);
        const json_t *content = at->needs ? js_at(data, at->needs) : data;
        if (!at->draw)
            add_rounds(&page, data);
        else if (json_array_size(content) || json_object_size(content))
            add_piece(&page, at->field, at->draw, data);
    }
    return page.pieces;
}

json_t *report_pieces(struct arena *arena, const json_t *detail, const json_t *known)
{
    return assemble((struct html){.arena = arena, .is_in_app = true}, detail, known);
}

static void add_head(struct html *html, const json_t *run)
{
    const char *title = js_str_or(run, "title", "");
    html_add(html,
             "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" content=\"" POLICY "\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<meta name=\"referrer\" content=\"no-referrer\">\n"
             "<title>%s · consult</title>\n<style>\n",
             *title ? title : js_str(run, "run_id"));
    buf_puts(&html->out, embed_text("ui/styles/base.css"));
    buf_puts(&html->out, embed_text("ui/styles/report.css"));
    html_add(html, "</style>\n</head>\n");
}

const char *report_document(struct arena *arena, const json_t *detail)
{
    struct html html = {.arena = arena};
    const json_t *pieces = js_own(arena, assemble(html, detail, NULL));
    add_head(&html, js_at(detail, "run"));
    html_add(&html, "<body>\n<main class=\"report stack\">\n");
    js_each (piece, pieces) {
        const char *grid = js_str(piece, "grid");
        if (grid && !str_eq(grid, js_str(json_array_get(pieces, piece_index - 1), "grid")))
            html_add(&html, "<div class=\"answers\">\n");
        buf_printf(&html.out, "%s\n", js_str(piece, "html"));
        if (grid && !str_eq(grid, js_str(json_array_get(pieces, piece_index + 1), "grid")))
            html_add(&html, "</div>\n");
    }
    html_add(&html, "</main>\n</body>\n</html>\n");
    return buf_finish(&html.out, arena);
}

const char *report_save(struct arena *arena, const char *home, const json_t *detail,
                        struct error *err)
{
    const char *folder = run_folder(arena, home, js_str(detail, "run.run_id"));
    const char *path = path_join(arena, folder, RUN_REPORT_FILE);
    const char *text = report_document(arena, detail);
    if (file_make_folder(folder, err) < 0 || file_write(path, text, strlen(text), err) < 0)
        return NULL;
    return path;
}
