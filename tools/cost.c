/* What a step costs this process. */
#include "tools/cost.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static long status_field(const char *name)
{
    FILE *file = fopen("/proc/self/status", "re");
    if (!file)
        return 0;
    long value = 0;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (strncmp(line, name, strlen(name)) == 0)
            value = strtol(line + strlen(name), NULL, 10);
    (void)fclose(file);
    return value;
}

struct cost cost_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (struct cost){(double)now.tv_sec + 1e-9 * (double)now.tv_nsec, status_field("VmRSS:"),
                         status_field("Threads:")};
}

struct cost cost_since(struct cost start)
{
    const struct cost now = cost_now();
    return (struct cost){now.seconds - start.seconds, now.resident_kib - start.resident_kib,
                         now.threads - start.threads};
}

void cost_print(const char *step, struct cost cost)
{
    printf("  %-16s%9.1f ms %+8.1f MiB resident %+3ld threads\n", step, 1e3 * cost.seconds,
           (double)cost.resident_kib / 1024, cost.threads);
}
