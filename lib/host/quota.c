/* The CPU quota, under cgroup v1 or v2. /proc/self/cgroup gives the group's path in its hierarchy,
 * and /proc/self/mountinfo tells which part of that hierarchy is mounted where. */
#include "lib/host/quota.h"

#include "lib/core/sizes.h"

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct group {
    const char *path;
    bool is_v2;
};

static bool lists_cpu(char *names)
{
    while (names)
        if (strcmp(strsep(&names, ","), "cpu") == 0)
            return true;
    return false;
}

/* The file's first two numbers. One that is missing, or is a word such as "max", gives 0. */
struct numbers {
    long long first, second;
};

static struct numbers read_numbers(const char *folder, const char *name)
{
    char text[PATH_MAX];
    struct numbers numbers = {0, 0};
    const int length = snprintf(text, sizeof text, "%s/%s", folder, name);
    FILE *file = (size_t)length < sizeof text ? fopen(text, "re") : NULL;
    if (!file)
        return numbers;
    if (fgets(text, sizeof text, file)) {
        char *end = NULL;
        numbers.first = strtoll(text, &end, 10);
        numbers.second = strtoll(end, NULL, 10);
    }
    (void)fclose(file);
    return numbers;
}

static size_t quota_of_folder(const char *folder, bool is_v2)
{
    const struct numbers limit = read_numbers(folder, is_v2 ? "cpu.max" : "cpu.cfs_quota_us");
    if (limit.first <= 0)
        return SIZE_MAX;
    const long long period = is_v2 ? limit.second : read_numbers(folder, "cpu.cfs_period_us").first;
    return period > 0 ? (size_t)((limit.first - 1) / period + 1) : SIZE_MAX;
}

/* mountinfo writes a space, tab, newline or backslash as a backslash and three octal digits. */
static void unescape(char *path)
{
    const char *from = path;
    while (*from) {
        if (from[0] == '\\' && strspn(from + 1, "01234567") >= 3) {
            *path++ = (char)((from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0'));
            from += 4;
        } else {
            *path++ = *from++;
        }
    }
    *path = '\0';
}

/* What follows `root` in `group`, or NULL if the group lies elsewhere. A path that goes up by ".."
 * leaves the cgroup namespace. */
static const char *path_below(const char *root, const char *group)
{
    const size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    if (strncmp(group, root, length) != 0)
        return NULL;
    const char *rest = group + length;
    const bool leaves = strcmp(rest, "/..") == 0 || strncmp(rest, "/../", 4) == 0;
    return (*rest == '/' || *rest == '\0') && !leaves ? rest : NULL;
}

/* `mount` reads "ID PARENT DEVICE ROOT POINT OPTIONS... - TYPE SOURCE CONTROLLERS". */
static size_t quota_in_mount(char *mount, const struct group *group)
{
    const bool is_v2 = group->is_v2;
    char *tail = strstr(mount, " - cgroup");
    if (!tail)
        return SIZE_MAX;
    tail += strlen(" - ");
    const char *type = strsep(&tail, " ");
    (void)strsep(&tail, " ");
    if (strcmp(type, is_v2 ? "cgroup2" : "cgroup") != 0 ||
        (!is_v2 && !lists_cpu(strsep(&tail, "\n"))))
        return SIZE_MAX;

    for (int field = 0; field < 3; field++)
        (void)strsep(&mount, " ");
    char *root = strsep(&mount, " ");
    char *point = strsep(&mount, " ");
    if (!root || !point)
        return SIZE_MAX;
    unescape(root);
    unescape(point);
    const char *rest = path_below(root, group->path);
    char folder[PATH_MAX];
    if (!rest || (size_t)snprintf(folder, sizeof folder, "%s%s", point, rest) >= sizeof folder)
        return SIZE_MAX;

    size_t quota = quota_of_folder(folder, is_v2);
    for (char *slash; (slash = strrchr(folder + strlen(point), '/'));) {
        *slash = '\0';
        quota = pp_min(quota, quota_of_folder(folder, is_v2));
    }
    return quota;
}

static size_t least_over_lines(const char *path, size_t (*quota_of)(char *, const struct group *),
                               const struct group *group)
{
    size_t quota = SIZE_MAX;
    FILE *file = fopen(path, "re");
    if (!file)
        return quota;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, file) > 0;)
        quota = pp_min(quota, quota_of(line, group));
    free(line);
    (void)fclose(file);
    return quota;
}

/* `line` reads "ID:CONTROLLERS:PATH", with no controllers under v2. */
static size_t quota_of_group(char *line, const struct group *unused)
{
    (void)unused;
    (void)strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    const char *path = strsep(&line, "\n");
    if (!controllers || !path)
        return SIZE_MAX;
    const struct group group = {path, .is_v2 = *controllers == '\0'};
    if (!group.is_v2 && !lists_cpu(controllers))
        return SIZE_MAX;
    return least_over_lines("/proc/self/mountinfo", quota_in_mount, &group);
}

size_t pp_cpu_quota(void)
{
    return least_over_lines("/proc/self/cgroup", quota_of_group, NULL);
}
