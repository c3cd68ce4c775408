/* What a step costs this process. */
#ifndef TOOLS_COST_H
#define TOOLS_COST_H

struct cost {
    double seconds;
    long resident_kib, threads; /* 0 without /proc */
};

/* The totals so far, from an arbitrary time. */
struct cost cost_now(void);

/* The growth from `start` until now. */
struct cost cost_since(struct cost start);

void cost_print(const char *step, struct cost cost);

#endif
