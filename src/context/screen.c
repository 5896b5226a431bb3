#include "context/screen.h"

#include <string.h>
#include <strings.h>

#include "base/str.h"

#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"
#define ALNUM UPPER "abcdefghijklmnopqrstuvwxyz" DIGITS
#define TOKEN ALNUM "_-"
#define BASE64 ALNUM "+/="

/* How far a token is read before it is judged, so that a long look-alike is not read many times. */
enum {
    RANDOM_WITHIN = 128,
    JWT_HEADER_LIMIT = 8192,
};

/* A token that its issuer marks with a prefix. A longer prefix comes before one that it starts
 * with. */
static const struct shape {
    const char *prefix, *alphabet;
    size_t least; /* bytes after the prefix */
    const char *kind;
} shapes[] = {
    {"sk-ant-", TOKEN, 24, "Anthropic key"},
    {"sk-or-", TOKEN, 24, "OpenRouter key"},
    {"sk-", TOKEN, 20, "API key"},
    {"xai-", ALNUM, 32, "xAI key"},
    {"gsk_", ALNUM, 32, "Groq key"},
    {"pplx-", ALNUM, 32, "Perplexity key"},
    {"hf_", ALNUM, 30, "Hugging Face token"},
    {"AIza", TOKEN, 35, "Google API key"},
    {"ya29.", TOKEN ".", 30, "Google access token"},
    {"GOCSPX-", TOKEN, 24, "Google client secret"},
    {"AKIA", UPPER DIGITS, 16, "AWS access key"},
    {"ASIA", UPPER DIGITS, 16, "AWS access key"},
    {"github_pat_", TOKEN, 40, "GitHub token"},
    {"ghp_", ALNUM, 30, "GitHub token"},
    {"gho_", ALNUM, 30, "GitHub token"},
    {"ghu_", ALNUM, 30, "GitHub token"},
    {"ghs_", ALNUM, 30, "GitHub token"},
    {"ghr_", ALNUM, 30, "GitHub token"},
    {"glpat-", TOKEN, 20, "GitLab token"},
    {"xoxb-", TOKEN, 20, "Slack token"},
    {"xoxp-", TOKEN, 20, "Slack token"},
    {"xoxa-", TOKEN, 20, "Slack token"},
    {"xapp-", TOKEN, 20, "Slack token"},
    {"hooks.slack.com/services/", ALNUM "/", 30, "Slack webhook"},
    {"sk_live_", ALNUM, 16, "Stripe key"},
    {"sk_test_", ALNUM, 16, "Stripe key"},
    {"rk_live_", ALNUM, 16, "Stripe key"},
    {"rk_test_", ALNUM, 16, "Stripe key"},
    {"whsec_", BASE64, 24, "webhook secret"},
    {"npm_", ALNUM, 36, "npm token"},
    {"pypi-", TOKEN, 50, "PyPI token"},
    {"SG.", TOKEN ".", 60, "SendGrid key"},
    {"dop_v1_", ALNUM, 40, "DigitalOcean token"},
    {"shpat_", ALNUM, 32, "Shopify token"},
    {"AGE-SECRET-KEY-", UPPER DIGITS, 50, "age key"},
    {"eyJ", TOKEN ".", 40, "JSON web token"},
};

/* What a detector found: `length` bytes, starting `skip` bytes after where it was asked to look. */
struct find {
    size_t skip, length;
    const char *kind;
};

static size_t count_of(const char *text, size_t length, const char *bytes)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += strchr(bytes, text[i]) != NULL;
    return count;
}

/* Random text has digits or capitals. A slug such as sk-learn-model-selection-guide has neither. */
static bool looks_random(const char *text, const char *alphabet)
{
    size_t length = 0;
    while (length < RANDOM_WITHIN && text[length] && strchr(alphabet, text[length]))
        length++;
    return count_of(text, length, DIGITS UPPER) >= 3;
}

/* Any JSON in base64 starts as a web token does, but only a token has three parts. */
static bool has_three_parts(const char *text)
{
    const char *dot = memchr(text, '.', strnlen(text, JWT_HEADER_LIMIT));
    return dot && dot == text + strspn(text, TOKEN) && dot[1 + strspn(dot + 1, TOKEN)] == '.';
}

static struct find find_token(const char *text)
{
    for (const struct shape *shape = shapes; shape < shapes + COUNT(shapes); shape++) {
        if (*text != *shape->prefix || !str_starts(text, shape->prefix))
            continue;
        const char *body = text + strlen(shape->prefix);
        if (!looks_random(body, shape->alphabet) ||
            (str_eq(shape->prefix, "eyJ") && !has_three_parts(body)))
            continue;
        size_t length = strspn(body, shape->alphabet);
        if (length >= shape->least)
            return (struct find){0, strlen(shape->prefix) + length, shape->kind};
    }
    return (struct find){0};
}

/* An AWS secret has no prefix, so it is known by the name that it is given. */
static struct find find_aws_secret(const char *text)
{
    static const char *const names[] = {"secret_access_key", "secret-access-key", "SecretAccessKey",
                                        "awsSecretAccessKey", "aws_secret_key"};
    for (size_t i = 0; i < COUNT(names); i++) {
        size_t skip = strlen(names[i]);
        if ((*text | ' ') != (*names[i] | ' ') || strncasecmp(text, names[i], skip))
            continue;
        skip += strspn(text + skip, " \t\"':=");
        size_t length = strspn(text + skip, BASE64);
        return (struct find){skip, length >= 40 ? length : 0, "AWS secret key"};
    }
    return (struct find){0};
}

/* The password in scheme://user:password@host, unless it is a variable or a stand-in. */
static struct find find_url_password(const char *text)
{
    if (!str_starts(text, "://"))
        return (struct find){0};
    size_t skip = strlen("://") + strspn(text + strlen("://"), TOKEN ".%");
    size_t length = text[skip] == ':' ? strspn(text + ++skip, TOKEN ".%!*+~=^&$#") : 0;
    bool found = length >= 6 && text[skip] != '$' && text[skip + length] == '@' &&
                 count_of(text + skip, length, DIGITS UPPER);
    return (struct find){skip, found ? length : 0, "password"};
}

/* All between a private key's markers, or to the end of its base64 if a diff has cut it short. */
static struct find find_private_key(const char *text)
{
    if (!str_starts(text, "-----BEGIN "))
        return (struct find){0};
    size_t title = strlen("-----") + strspn(text + strlen("-----"), UPPER DIGITS " ");
    if (!memmem(text, title, "PRIVATE KEY", strlen("PRIVATE KEY")) ||
        !str_starts(text + title, "-----"))
        return (struct find){0};

    /* A key in source code has quotes, escapes and comment marks round its lines. */
    size_t skip = title + strlen("-----"), end = skip;
    for (size_t at = skip, gap = 0; text[at] && gap < 200;) {
        if (str_starts(text + at, "-----END ") || str_starts(text + at, "-----BEGIN ")) {
            end = end > skip ? at : end;
            break;
        }
        size_t run = strspn(text + at, BASE64);
        at += MAX(run, 1);
        gap = run >= 40 ? 0 : gap + MAX(run, 1);
        end = run >= 40 ? at : end;
    }
    return (struct find){skip, end - skip, "private key"};
}

static struct find find_at(const char *text, char before)
{
    struct find find = *text == '-' ? find_private_key(text) : find_url_password(text);
    if (find.length || (before && strchr(ALNUM, before)))
        return find;
    find = find_token(text);
    return find.length ? find : find_aws_secret(text);
}

/* Line breaks stay, and so does the +, - or space with which each line of a diff begins. */
static void redact(struct buf *out, const char *secret, const struct find *find)
{
    buf_printf(out, "[redacted %s]", find->kind);
    for (size_t i = 0; i < find->length; i++) {
        if (secret[i] != '\n')
            continue;
        buf_putc(out, '\n');
        if (i + 1 < find->length && strchr("+- ", secret[i + 1]))
            buf_putc(out, secret[i + 1]);
    }
}

/* The byte before `at`, or a space where that only ends an escape such as \n or %20. */
static char byte_before(const char *start, const char *at)
{
    bool escaped = (at - start >= 2 && at[-2] == '\\') || (at - start >= 3 && at[-3] == '%');
    return at == start || escaped ? ' ' : at[-1];
}

const char *screen_text(struct arena *arena, const char *text, json_t *found)
{
    struct buf out = {0};
    const char *copied = text, *counted = text;
    json_int_t line = 1;
    for (const char *at = text; *at;) {
        struct find find = find_at(at, byte_before(text, at));
        if (!find.length) {
            at++;
            continue;
        }
        at += find.skip;
        line += (json_int_t)str_count_lines(counted, at);
        counted = at;
        js_push(found, json_pack("{sssI}", "kind", find.kind, "line", line));
        buf_add(&out, copied, (size_t)(at - copied));
        redact(&out, at, &find);
        copied = at += find.length;
    }
    if (copied == text)
        return text;
    buf_puts(&out, copied);
    return buf_finish(&out, arena);
}
