/* Runs a measured process under a watchdog. */
#ifndef FOOTPRINT_LAUNCH_H
#define FOOTPRINT_LAUNCH_H

#include "tests/runtime/footprint/figures.h"

#include <stdbool.h>

struct command {
    const char *program;      /* in tests/runtime/footprint/ of the build tree */
    const char *arguments[3]; /* up to the first NULL */
    const char *setting;      /* "NAME=value" for its environment, or NULL */
};

struct leash {
    double seconds;
    long resident_kib;
};

enum ending { REPORTED, FAILED, TOO_SLOW, TOO_LARGE };

bool is_built(const char *program);

/* The report is filled only if the process REPORTED. */
enum ending launch(const struct command *command, struct leash leash, struct report *report);

#endif
