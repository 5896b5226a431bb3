/*
 * Puts one question to a panel, with progress on stderr and the result on stdout.
 *
 *     cc panel.c $(pkg-config --cflags --libs consult) -o panel
 */
#include <consult.h>
#include <stdio.h>

static bool show_progress(void *stream, const char *event)
{
    fprintf(stream, "%s\n", event);
    return true;
}

int main(void)
{
    const char *arguments = "{\"prompt\": \"Polars or DuckDB for 10 GB of Parquet?\","
                            " \"max_run_usd\": 0.5}";
    struct consult *consult = consult_open(NULL);
    char *result;
    enum consult_status status =
        consult_call(consult, "panel", arguments, show_progress, stderr, &result);
    puts(result);
    consult_free(result);
    consult_close(consult);
    return status == CONSULT_OK ? 0 : 1;
}
