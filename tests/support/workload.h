/* Typical uses of the primitives, for tests of the contracts that all of them share: streams,
 * graphs, threads, allocators, faults and footprint. A new primitive joins those tests by a row in
 * its family's workloads.c. */
#ifndef TESTS_WORKLOAD_H
#define TESTS_WORKLOAD_H

#include "tests/support/array.h"

struct job;

struct recipe {
    void (*plan)(struct job *job, parprim_context *context);
    void (*prepare)(struct job *job); /* makes the input and the expected outputs */
    void (*run)(const struct job *job, void *stream);
    bool takes_count_source;
};

struct workload {
    const char *name;
    const struct recipe *recipe;
    parprim_type type;
    unsigned flags;
    size_t value_bytes;
    void (*order_output)(struct job *job); /* before the check, for outputs in no fixed order */
    bool is_first; /* the scan, the sort or the table of the start-up budget */
};

/* Each family defines FAMILY_workloads[], which ends with a row of zeros. */
/* clang-format off */
#define WORKLOAD_FAMILIES(X) \
    X(scan) X(reduce) X(sort) X(select) X(elementwise) X(histogram) X(text) X(linear) X(coding) \
    X(list) X(map) X(random) X(table) X(group)
/* clang-format on */

#define DECLARE_FAMILY(family) extern const struct workload family##_workloads[];
WORKLOAD_FAMILIES(DECLARE_FAMILY)

/* All families' rows as one list, which starts with the integer scan and the float scan. */
size_t workload_count(void);
const struct workload *workload_at(size_t index);
size_t workload_index(const char *name);
const struct workload *workload_named(const char *name);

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

/* The rest is for recipes. */

/* The fault sweeps set these, to make a call fail and have it repeated until `end` is true. */
struct step_hooks {
    void (*begin)(const char *call);
    bool (*end)(parprim_status status);
};
extern const struct step_hooks *step_hooks;

/* A recipe makes each call of the library through this. Without hooks it is MUST. */
#define STEP(call)                                                                                 \
    do                                                                                             \
        if (step_hooks)                                                                            \
            step_hooks->begin(#call);                                                              \
    while (!end_step(call, __FILE__, __LINE__, #call))

static inline bool end_step(parprim_status status, const char *file, int line, const char *call)
{
    if (step_hooks)
        return step_hooks->end(status);
    tap_must(status, file, line, call);
    return true;
}

static inline const struct type *type_of(const struct job *job)
{
    return &types[job->workload->type];
}

/* The second half of the input, on the host or the device. */
static inline void *values_in(const struct job *job, void *input)
{
    return (unsigned char *)input + job_array_bytes(job);
}

static inline void *device_output(const struct job *job, size_t which)
{
    return job->outputs[which].array.data;
}

/* Returns the place for the expected items. The rest of the output must stay untouched. */
static inline void *declare_output(struct job *job, size_t which, size_t item_bytes, size_t count)
{
    job->outputs[which].item_bytes = item_bytes;
    job->outputs[which].count = count;
    return job->outputs[which].expected;
}

#endif
