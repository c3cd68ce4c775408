/* Reads lines of the form: TOOLKIT STAGE NAME=VALUE... */
#include "tests/runtime/footprint/references.h"

#include "tests/support/suite.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#ifndef ABS_TOP_SRCDIR
#define ABS_TOP_SRCDIR "."
#endif

/* Drivers and machines differ, so only growth well above the reference fails. */
static long well_above(long kib)
{
    return (kib > 0 ? kib + kib / 2 : 0) + 1024;
}

FILE *references_open(void)
{
    const char *top = getenv("top_srcdir");
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/tests/runtime/footprint/references.txt",
                   top && *top ? top : ABS_TOP_SRCDIR);
    FILE *file = fopen(path, "re");
    if (!file)
        tap_abandon(__FILE__, __LINE__, path, "cannot be read; set top_srcdir");
    return file;
}

static long value_in(const char *line, enum figure figure)
{
    char key[64];
    (void)snprintf(key, sizeof key, " %s=", figure_names[figure]);
    const char *found = strstr(line, key);
    REQUIRE(found != NULL);
    char *end = NULL;
    const long value = strtol(found + strlen(key), &end, 10);
    REQUIRE(end != found + strlen(key));
    return value;
}

struct budget reference_limits(FILE *references, const char *toolkit, const char *stage)
{
    static const enum figure compared[] = {RESIDENT, ANONYMOUS};
    struct budget limits = {0};
    char start[64];
    (void)snprintf(start, sizeof start, "%s %s ", toolkit, stage);
    rewind(references);
    for (char line[512]; fgets(line, sizeof line, references);) {
        if (strncmp(line, start, strlen(start)) != 0)
            continue;
        for (size_t i = 0; i < LENGTH(compared); i++)
            limits.on[compared[i]] = (struct limit){true, well_above(value_in(line, compared[i]))};
    }
    return limits;
}
