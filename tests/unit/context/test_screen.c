#include "context/screen.h"
#include "unit.h"

/* Joined here, so that no scanner takes this file for a leak. */
#define RANDOM "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8s9T0"
#define BEGIN         \
    "-----BEGIN RSA " \
    "PRIVATE KEY-----"
#define END         \
    "-----END RSA " \
    "PRIVATE KEY-----"

static const char *screened(struct arena *arena, const char *text)
{
    return screen_text(arena, text, js_own(arena, json_array()));
}

static void tokens_are_redacted_where_they_stand(void **state)
{
    const char *cases[][2] = {
        {"key=\"sk-ant-" RANDOM "\";", "key=\"[redacted Anthropic key]\";"},
        {"Bearer sk-proj-" RANDOM, "Bearer [redacted API key]"},
        {"+ghp_" RANDOM "\n", "+[redacted GitHub token]\n"},
        {"\"a\\nxoxb-" RANDOM "\"", "\"a\\n[redacted Slack token]\""},
        {"AKIA"
         "IOSFODNN7EXAMPLE,",
         "[redacted AWS access key],"},
        {"AWS_SECRET_ACCESS_KEY = " RANDOM, "AWS_SECRET_ACCESS_KEY = [redacted AWS secret key]"},
        {"eyJ" RANDOM ".eyJ" RANDOM "." RANDOM, "[redacted JSON web token]"},
        {"\"SecretAccessKey\": \"" RANDOM, "\"SecretAccessKey\": \"[redacted AWS secret key]"},
        {"AWS_SECRET_KEY=" RANDOM, "AWS_SECRET_KEY=[redacted AWS secret key]"},
        {"mysql://app:Xy9$kq2#Lm@db", "mysql://app:[redacted password]@db"},
        {"postgres://app:s3cretpw@db/x", "postgres://app:[redacted password]@db/x"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(screened(*state, cases[i][0]), cases[i][1]);
}

static void ordinary_text_is_left_alone(void **state)
{
    const char *texts[] = {
        "task-" RANDOM,
        "sk-learn-model-selection-guide-for-all",
        "eyJ" RANDOM RANDOM,
        "https://example.test:8443/a@b postgres://app:password@db ssh://git:${TOKEN}@host",
        "if (line == \"" BEGIN "\") return true;",
        "-----BEGIN CERTIFICATE-----\n" RANDOM RANDOM "\n-----END CERTIFICATE-----",
        "ssh://git:$DEPLOY_TOKEN@host",
        "://",
        "://a:",
        BEGIN,
    };
    for (size_t i = 0; i < COUNT(texts); i++)
        assert_string_equal(screened(*state, texts[i]), texts[i]);
}

static void a_private_key_goes_and_its_lines_stay(void **state)
{
    json_t *found = js_own(*state, json_array());
    const char *diff = " a\n+" BEGIN "\n+" RANDOM RANDOM "\n+Qw==\n+" END "\n ghp_" RANDOM;
    assert_string_equal(screen_text(*state, diff, found),
                        " a\n+" BEGIN "[redacted private key]\n+\n+\n+" END
                        "\n [redacted GitHub token]");
    assert_string_equal(
        js_dump(*state, found),
        "[{\"kind\":\"private key\",\"line\":2},{\"kind\":\"GitHub token\",\"line\":6}]");
    assert_string_equal(screened(*state, "\"" BEGIN "\\n" RANDOM "\\n" END "\""),
                        "\"" BEGIN "[redacted private key]" END "\"");
    assert_string_equal(screened(*state, BEGIN "\n" RANDOM "\n@@ cut short"),
                        BEGIN "[redacted private key]\n\n@@ cut short");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(tokens_are_redacted_where_they_stand),
        arena_test(ordinary_text_is_left_alone),
        arena_test(a_private_key_goes_and_its_lines_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
