#include "engine/budget.h"

#include "base/str.h"
#include "engine/journal.h"
#include "engine/state.h"
#include "os/clock.h"

enum {
    FRAMING_TOKENS = 64, /* what a provider wraps round the messages */
    TYPICAL_ANSWER_TOKENS = 800,
    TYPICAL_THOUGHT_TOKENS = 1500,

    /* An agent CLI adds its own prompt and whatever it reads, which can only be estimated. */
    TYPICAL_READING_TOKENS = 20000,
    RESERVED_READING_TOKENS = 100000,

    /* What one search's results add to the input. After each, the model reads its prompt again. */
    TYPICAL_RESULT_TOKENS = 4000,
    RESERVED_RESULT_TOKENS = 16000,
    TYPICAL_SEARCHES = 2,

    /* Held back for each answer that a later call will read. It trims any that are longer. */
    HELD_BYTES_PER_ANSWER = 8000,
};

int64_t budget_wanted(const struct request *request)
{
    const struct panellist *who = request->who;
    int64_t wanted = request->max_output ? request->max_output : who->budget;
    return who->max_output ? MIN(wanted, who->max_output) : wanted;
}

static int64_t typical_thought(const struct request *request)
{
    if (!request->who->reasons)
        return 0;
    if (str_eq(request->effort, "low"))
        return TYPICAL_THOUGHT_TOKENS / 3;
    return TYPICAL_THOUGHT_TOKENS * (str_eq(request->effort, "high") ? 3 : 1);
}

/* A prompt beyond the window is trimmed, and never paid for. */
static size_t bytes_sent(const struct request *request, size_t bytes_per_answer)
{
    size_t bytes = prompt_bytes(&request->prompt) + request->reads * bytes_per_answer;
    if (!request->who->blind)
        bytes += (size_t)prompt_image_tokens(&request->prompt) * BYTES_PER_TOKEN;
    int64_t window = request->who->window;
    return window ? MIN(bytes, (size_t)window * BYTES_PER_TOKEN) : bytes;
}

bool budget_offers_search(const struct request *request)
{
    return request->search && request->who->searches && !request->who->search.always;
}

static struct load load_of(const struct request *request, size_t bytes)
{
    return (struct load){request->who, bytes, budget_offers_search(request), request->remembered};
}

static int64_t most_searches(struct load load)
{
    return load.search || load.who->search.always ? load.who->search.reserved : 0;
}

/* A model that always searches has its results in the fee. */
static int64_t search_input(struct load load, int64_t searches, int64_t result_tokens)
{
    return load.search ? searches * ((int64_t)load.bytes / BYTES_PER_TOKEN + result_tokens) : 0;
}

money budget_typical(const struct request *request)
{
    int64_t wanted = budget_wanted(request);
    struct usage usage = {.visible = MIN(TYPICAL_ANSWER_TOKENS, wanted)};
    usage.reasoning = MIN(typical_thought(request), wanted - usage.visible);
    struct load load =
        load_of(request, bytes_sent(request, (size_t)usage.visible * BYTES_PER_TOKEN));
    int64_t searches = MIN(most_searches(load), TYPICAL_SEARCHES);
    usage.fresh =
        (int64_t)load.bytes / BYTES_PER_TOKEN + search_input(load, searches, TYPICAL_RESULT_TOKENS);
    usage.fresh += panellist_is_advisor(request->who) ? TYPICAL_READING_TOKENS : 0;
    usage.fresh += load.remembered;
    return price_of(&load.who->price, &usage) + search_fees(&load.who->search, searches);
}

money budget_worst(struct load load, int64_t limit)
{
    const struct panellist *who = load.who;
    int64_t searches = most_searches(load);
    int64_t added = panellist_is_advisor(who) ? RESERVED_READING_TOKENS : FRAMING_TOKENS;
    /* Once in full, and after each of a few tool calls at a cache's price. */
    added += load.remembered * 3 / 2;
    added += search_input(load, searches, RESERVED_RESULT_TOKENS);
    return price_worst(&who->price, (int64_t)load.bytes + added, limit) +
           search_fees(&who->search, searches);
}

/* The highest limit from 0 to `high` at which `cost` is within `available`, or 0. */
static int64_t highest_within(money (*cost)(const void *, int64_t), const void *data, int64_t high,
                              money available)
{
    int64_t low = 0;
    if (cost(data, high) <= available)
        return high;
    while (low < high) {
        int64_t middle = (low + high + 1) / 2;
        if (cost(data, middle) <= available)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static money cost_of_one(const void *data, int64_t limit)
{
    return budget_worst(*(const struct load *)data, limit);
}

int64_t budget_limit_within(struct load load, int64_t wanted, money available)
{
    return highest_within(cost_of_one, &load, wanted, MAX(available, 0));
}

static const char *day_remedy(struct run *run, const char *day, money left)
{
    struct arena *arena = run->site.arena;
    struct error ignored;
    money in_flight = 0;
    ledger_day_in_flight(run->site.store, day, &in_flight, &ignored);
    return arena_printf(
        arena, "the day's cap of %s has %s left. %s, or raise max_day_usd in config.json.",
        money_format(arena, run->caps.day), money_format(arena, left),
        in_flight
            ? arena_printf(
                  arena, "Calls in flight have reserved %s: resume the run when they have finished",
                  money_format(arena, in_flight))
            : "Resume the run tomorrow");
}

static const char *run_remedy(struct run *run, money left)
{
    struct arena *arena = run->site.arena;
    return arena_printf(arena, "the run's cap of %s has %s left. %s",
                        money_format(arena, run->caps.run), money_format(arena, left),
                        run->caps.at_ceiling
                            ? "Raise max_run_usd in config.json or CONSULT_MAX_RUN_USD, then "
                              "resume the run with the higher cap."
                            : "Resume the run with a higher max_run_usd.");
}

int run_money_left(struct run *run, money *left, const char **remedy, struct error *err)
{
    const char *day = clock_day(run->site.arena, clock_wall_ms());
    money today;
    if (ledger_day_total(run->site.store, day, &today, err) < 0)
        return -1;
    money in_run = run->caps.run - run->record.cost, in_day = run->caps.day - today;
    *left = MAX(MIN(in_run, in_day), 0);
    if (remedy)
        *remedy = in_day < in_run ? day_remedy(run, day, *left) : run_remedy(run, *left);
    return 0;
}

/* The smallest reservation with which the call would be made. */
static money least_needed(const struct request *request)
{
    return budget_worst(
        load_of(request, bytes_sent(request, (size_t)USEFUL_OUTPUT * BYTES_PER_TOKEN)),
        MIN(budget_wanted(request), USEFUL_OUTPUT));
}

/* A long prompt can be cheap in the estimate, and still too dear in its worst case. */
static const char *unaffordable(struct arena *arena, const struct request *expected, size_t count,
                                money left)
{
    struct buf text = {0};
    for (const struct request *request = expected; request < expected + count; request++)
        if (!request->reads && least_needed(request) > left && text.length < KIB)
            buf_printf(&text, " %s would not be called: it must reserve at least %s.",
                       request->slug, money_format(arena, least_needed(request)));
    return buf_finish(&text, arena);
}

static money describe_plan(json_t *fields, const struct request *expected, size_t count)
{
    money total = 0;
    bool priced = true;
    json_t *plan = json_array();
    for (const struct request *request = expected; request < expected + count; request++) {
        money typical = budget_typical(request);
        total += typical;
        priced = priced && request->who->price.known;
        json_t *line = js_push(plan, json_object());
        js_set_str(line, "slug", request->slug);
        js_set_str(line, "role", request->role);
        js_set_str(line, "model_id", request->who->id);
        js_set_str(line, "privacy_tier", privacy_names[request->who->privacy]);
        js_set_num(line, "estimated_usd", money_to_usd(typical));
    }
    js_set_num(fields, "estimated_usd", money_to_usd(total));
    if (!priced)
        js_set_bool(fields, "cost_known", false);
    js_set(fields, "plan", plan);
    return total;
}

static money typical_total(const struct request *expected, size_t count)
{
    money total = 0;
    for (size_t i = 0; i < count; i++)
        total += budget_typical(&expected[i]);
    return total;
}

/* The least that lets one of the first `now` be reserved while the rest have their share held. */
static money least_to_go_on(const struct request *expected, size_t now, size_t count)
{
    money dearest = 0, later = 0;
    for (size_t i = 0; i < count; i++) {
        money least = least_needed(&expected[i]);
        dearest = i < now ? MAX(dearest, least) : dearest;
        later += i < now ? 0 : least;
    }
    return dearest + later;
}

bool run_can_go_on(struct run *run, const struct request *expected, size_t now, size_t count,
                   const char **reason)
{
    for (size_t i = 0; run->journal.count && i < now; i++) {
        struct call_record identity = journal_identify(run, &expected[i]);
        if (journal_earlier(run, &identity))
            return true;
    }
    money left = 0;
    struct error err;
    *reason = "the store failed.";
    if (run_money_left(run, &left, reason, &err) < 0)
        run_lose_store(run, &err);
    return !run->unsaved && typical_total(expected, count) <= left &&
           least_to_go_on(expected, now, count) <= left;
}

bool run_afford(struct run *run, const struct request *expected, size_t count)
{
    struct arena *arena = run->site.arena;
    money estimate = typical_total(expected, count), left;
    const char *remedy;
    struct error err;
    if (run_money_left(run, &left, &remedy, &err) < 0) {
        run_lose_store(run, &err);
        return false;
    }
    /* A run that has begun goes on as far as its money does. */
    if (!run->record.dry_run && (estimate <= left || run->journal.count || run->record.cost))
        return true;

    run->estimate = js_own(arena, json_object());
    const char *amount = money_format(arena, describe_plan(run->estimate, expected, count));
    js_set_bool(run->estimate, "over_cap", estimate > left);
    if (run->record.dry_run)
        run_shortfall(
            run, arena_printf(
                     arena, "dry_run: nobody was called. It would cost about %s%s", amount,
                     estimate > left
                         ? ", which is over the cap."
                         : arena_printf(arena, ".%s", unaffordable(arena, expected, count, left))));
    else
        run_shortfall(run, arena_printf(arena, "Nobody was called: the estimate is %s, and %s",
                                        amount, remedy));
    return false;
}

struct sharing {
    const struct request *requests;
    size_t *bytes; /* of each prompt as it stands; SIZE_MAX for one that will not be sent */
    size_t from, to;
    size_t bytes_per_token; /* 1 for the worst case */
};

static money cost_of_share(const struct sharing *sharing, size_t index, int64_t limit)
{
    const struct request *request = &sharing->requests[index];
    if (sharing->bytes[index] == SIZE_MAX)
        return 0;
    size_t per_answer = MIN((size_t)limit * BYTES_PER_TOKEN, HELD_BYTES_PER_ANSWER);
    size_t bytes = sharing->bytes[index] / sharing->bytes_per_token + request->reads * per_answer;
    return budget_worst(load_of(request, bytes), MIN(limit, budget_wanted(request)));
}

static money cost_of_all(const void *data, int64_t limit)
{
    const struct sharing *sharing = data;
    money total = 0;
    for (size_t i = sharing->from; i < sharing->to; i++)
        total += cost_of_share(sharing, i, limit);
    return total;
}

/* A limit at which a model is unlikely to be cut off, or to spend it all on thought. */
static int64_t comfortable_limit(const struct request *request)
{
    return MIN(budget_wanted(request), 2 * (TYPICAL_ANSWER_TOKENS + typical_thought(request)));
}

/*
 * Long prompts' worst cases may leave little room when all are reserved at once. The calls then go
 * in turns, each when those before it have settled, and what they will settle at bounds the limit.
 */
static int64_t choose_limit(struct sharing *sharing, money left)
{
    int64_t highest = 0, comfortable = 0;
    for (size_t i = 0; i < sharing->to; i++) {
        highest = MAX(highest, budget_wanted(&sharing->requests[i]));
        comfortable = MAX(comfortable, comfortable_limit(&sharing->requests[i]));
    }
    int64_t at_once = highest_within(cost_of_all, sharing, highest, left);
    if (at_once >= comfortable)
        return at_once;
    sharing->bytes_per_token = BYTES_PER_TOKEN - 1;
    int64_t in_turns = highest_within(cost_of_all, sharing, highest, left);
    if (at_once < USEFUL_OUTPUT || in_turns > at_once * 3 / 2)
        return MAX(in_turns, USEFUL_OUTPUT);
    sharing->bytes_per_token = 1;
    return at_once;
}

void run_share(struct run *run, struct request *requests, size_t now, size_t count)
{
    money left;
    struct error err;
    if (run_money_left(run, &left, NULL, &err) < 0) {
        run_lose_store(run, &err);
        return;
    }
    struct sharing sharing = {.requests = requests, .to = count, .bytes_per_token = 1};
    sharing.bytes = arena_array(run->site.arena, count, sizeof *sharing.bytes);
    for (size_t i = 0; i < count; i++) {
        bool needs_nothing =
            i < now && (journal_find(run, &requests[i]) || least_needed(&requests[i]) > left);
        sharing.bytes[i] = needs_nothing ? SIZE_MAX : bytes_sent(&requests[i], 0);
    }

    int64_t limit = choose_limit(&sharing, left);
    sharing.from = now;
    money later = cost_of_all(&sharing, limit);
    sharing.bytes_per_token = 1;
    money dearest = 0;
    for (size_t i = 0; i < now; i++) {
        requests[i].share = price_is_free(&requests[i].who->price) ? 0 : limit;
        requests[i].planned = cost_of_share(&sharing, i, limit);
        dearest = MAX(dearest, requests[i].planned);
    }
    /* Later calls have nothing to work on if their share leaves no room for even one of these. */
    run->held_back = MIN(later, MAX(left - dearest, 0));
}
