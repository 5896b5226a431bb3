#include "base/embed.h"

#include <string.h>

const char *embed_text(const char *name)
{
    for (size_t i = 0; i < embedded_file_count; i++)
        if (!strcmp(embedded_files[i].name, name))
            return embedded_files[i].text;
    return NULL;
}
