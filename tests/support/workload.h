/* Typical uses of the primitives, for tests of the contracts that all of them share.
 * A new primitive joins those tests by an entry in workloads[]. */
#ifndef TESTS_WORKLOAD_H
#define TESTS_WORKLOAD_H

#include "tests/support/array.h"

struct workload {
    const char *name;
    const struct recipe *recipe;
    parprim_type type;
    unsigned flags;
    size_t value_bytes;
    bool unordered; /* the first output may come in any order */
    bool is_first;  /* the scan, the sort or the table of the start-up budget */
};

/* The first is a scan, and the last a table. */
enum { WORKLOAD_COUNT = 38 };
extern const struct workload workloads[WORKLOAD_COUNT];

/* A workload with its arrays, which last until the case ends. */
struct job {
    const struct workload *workload;
    size_t room, count, max_count; /* of the arrays, the next call and the next plan */
    uint64_t seed;
    parprim_plan *plan;
    parprim_table *table;
    unsigned char *input; /* two arrays: keys, then values */
    void *scratch;        /* as large as the input, for making it and the expected outputs */
    struct array staged, in;
    struct job_output {
        struct array array;
        void *expected;
        size_t item_bytes, count;
    } outputs[2];
};

/* `count` is at least 100. */
struct job job_create(const struct backend *backend, const struct workload *workload, size_t count);

/* The room in each output, and in each half of the input. */
size_t job_array_bytes(const struct job *job);

/* Whether the job has a plan that takes a count source. */
bool job_takes_count_source(const struct job *job);

/* Make and destroy the plan or table. The context may differ from that of the arrays. */
void job_plan(struct job *job, parprim_context *context);
void job_unplan(struct job *job);

/* Stages new input and poisons the outputs, at the same addresses each time. Waits. */
void job_load(struct job *job, uint64_t seed);

/* Queues a copy of the staged input and then the calls that read it, so a call that runs out of
 * stream order sees poison. Never waits. */
void job_run(const struct job *job, void *stream);

/* Waits for the stream of the job's back end, and checks the outputs. */
void job_check(struct job *job);

/* Loads, runs and checks, on the stream of the job's back end. */
void job_verify(struct job *job, uint64_t seed);

/* Plans, verifies and destroys every workload in turn. */
void verify_workloads(const struct backend *backend, size_t count, uint64_t seed);

#endif
