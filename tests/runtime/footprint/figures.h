/* What a measured process reports. doc/memory.md defines each figure. */
#ifndef FOOTPRINT_FIGURES_H
#define FOOTPRINT_FIGURES_H

enum figure {
    RESIDENT,
    ANONYMOUS,
    PEAK_RESIDENT,
    VIRTUAL,
    PEAK_VIRTUAL,
    THREADS,
    DESCRIPTORS,
    HEAP,
    OWN_BLOCKS,
    DRIVER,
    DEVICE,
    DEVICE_CREEP,
    UNRELEASED,
    TIME,
    PLANNING_TIME,
    FIGURE_COUNT
};

/* Each name ends in its unit, unless the figure is a count. */
extern const char *const figure_names[FIGURE_COUNT];

struct figures {
    long of[FIGURE_COUNT];
};

struct figures figures_minus(struct figures a, struct figures b);

enum { REPORT_DESCRIPTOR = 100 };

struct report {
    struct figures growth;
    long cycles_missed; /* for lack of time */
    int status;         /* of a first plan, which may be refused */
    char message[512];
};

#endif
