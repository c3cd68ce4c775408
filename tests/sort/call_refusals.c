/* What the calls of the sort family refuse, and that they take what lies just within. */
#include "tests/sort/calls.h"

/* Each array starts a slot of its own, which has room for another array after it. */
enum { SLOT = 2048, MEMORY_BYTES = MAX_ARRAYS * SLOT };
_Static_assert(SLOT >= 2 * MAX_ARRAY_BYTES, "two arrays fit in a slot");

/* A call with valid arguments, to be copied and spoilt. */
struct trial {
    const struct call *call;
    struct array *memory;
    struct arguments with;
};

static struct trial begin(const struct backend *backend, const struct call *call,
                          struct request request)
{
    struct trial trial = {call, case_alloc(sizeof *trial.memory), {.stream = backend->stream}};
    char *slots = array_put(trial.memory, NULL, MEMORY_BYTES, 0);
    for (size_t i = 0; i < MAX_ARRAYS; i++)
        trial.with.arrays[i] = slots + i * SLOT;
    for (size_t i = 0; i < MAX_SIZES; i++)
        trial.with.sizes[i] = call->sizes[i].value;
    tap_label("%s", call->name);
    MUST(make_plan(call->planner, backend->context, &trial.with.plan, request));
    return trial;
}

static void end(struct trial trial)
{
    MUST(parprim_plan_destroy(trial.with.plan));
}

static void refuses(struct trial trial, const char *word, int line)
{
    check_failure(trial.call->make(&trial.with), PARPRIM_ERROR_ARGUMENT, trial.call->name, word,
                  __FILE__, line);
    EXPECT_UNTOUCHED(trial.memory, NULL);
}

/* Zeros are valid as offsets, indices, bucket numbers and sorted keys. */
static void accepts(struct trial trial, int line)
{
    static const char zeros[MEMORY_BYTES];
    array_put(trial.memory, zeros, MEMORY_BYTES, 0);
    tap_must(trial.call->make(&trial.with), __FILE__, line, trial.call->name);
    array_put(trial.memory, NULL, MEMORY_BYTES, 0);
}

#define REFUSES(trial, word) refuses(trial, word, __LINE__)
#define ACCEPTS(trial) accepts(trial, __LINE__)

static size_t array_named(const struct call *call, const char *name)
{
    size_t i = 0;
    while (strcmp(call->arrays[i].name, name) != 0)
        REQUIRE(call->arrays[++i].name != NULL);
    return i;
}

static char *address(struct trial trial, const char *name)
{
    return trial.with.arrays[array_named(trial.call, name)];
}

static struct trial with_array(struct trial trial, const char *name, void *pointer)
{
    trial.with.arrays[array_named(trial.call, name)] = pointer;
    return trial;
}

static struct trial moved(struct trial trial, const char *name, size_t bytes)
{
    return with_array(trial, name, address(trial, name) + bytes);
}

static struct trial with_size(struct trial trial, const char *name, size_t value)
{
    size_t i = 0;
    while (strcmp(trial.call->sizes[i].name, name) != 0)
        REQUIRE(trial.call->sizes[++i].name != NULL);
    trial.with.sizes[i] = value;
    return trial;
}

static void for_each_call(const struct backend *backend, void (*attempt)(struct trial trial))
{
    for (const struct call *call = calls; call < calls + CALL_COUNT; call++) {
        const struct trial trial = begin(backend, call, *call->request);
        attempt(trial);
        end(trial);
    }
}

static void try_other_plans(struct trial trial)
{
    parprim_context *context = trial.memory->backend.context;
    parprim_plan **plan = &trial.with.plan;
    *plan = NULL;
    REFUSES(trial, "plan");
    MUST(parprim_plan_scan(context, plan, PARPRIM_U64, PARPRIM_SUM, 1000, 0));
    REFUSES(trial, "plan");
    MUST(parprim_plan_destroy(*plan));
    for (const struct call *other = calls; other < calls + CALL_COUNT; other++) {
        if (other == trial.call)
            continue;
        MUST(make_plan(other->planner, context, plan, *other->request));
        REFUSES(trial, "plan");
        CHECK(strstr(parprim_last_error(), "plan is for") != NULL); /* not a limit of that plan */
        MUST(parprim_plan_destroy(*plan));
    }
}

TEST("no plan, or one of another kind", ON_BOTH)
{
    for_each_call(backend, try_other_plans);
}

static void try_pointers(struct trial trial)
{
    for (const struct array_rule *array = trial.call->arrays; array->name; array++) {
        if (array->optional)
            ACCEPTS(with_array(trial, array->name, NULL));
        else
            REFUSES(with_array(trial, array->name, NULL), array->name);
        for (size_t bytes = 1; bytes < array->alignment; bytes *= 2)
            REFUSES(moved(trial, array->name, bytes), array->name);
        ACCEPTS(moved(trial, array->name, array->alignment));
    }
}

TEST("NULL and misaligned arrays", ON_BOTH)
{
    for_each_call(backend, try_pointers);
}

static bool may_equal(const struct array_rule *output, const struct array_rule *input)
{
    return output->may_equal && strcmp(output->may_equal, input->name) == 0;
}

/* Puts `second` at the start of `first`, one item in, on its last bytes, and right after it. */
static void try_overlap(struct trial trial, const struct array_rule *first,
                        const struct array_rule *second)
{
    char *start = address(trial, first->name);
    const size_t places[] = {0, 8, first->bytes - second->alignment};
    const bool both_read = !first->written && !second->written;
    const bool in_place = may_equal(first, second) || may_equal(second, first);
    for (size_t i = 0; i < LENGTH(places); i++) {
        const struct trial overlapping = with_array(trial, second->name, start + places[i]);
        tap_label("%s at byte %zu of %s", second->name, places[i], first->name);
        if (both_read || (in_place && places[i] == 0)) {
            ACCEPTS(overlapping);
        } else {
            REFUSES(overlapping, first->name);
            REFUSES(overlapping, second->name);
        }
    }
    ACCEPTS(with_array(trial, second->name, start + first->bytes));
}

static void try_overlaps(struct trial trial)
{
    for (const struct array_rule *first = trial.call->arrays; first->name; first++)
        for (const struct array_rule *second = trial.call->arrays; second->name; second++)
            if (first != second)
                try_overlap(trial, first, second);
}

TEST("every two arrays overlap", ON_BOTH)
{
    for_each_call(backend, try_overlaps);
}

static void try_sizes(struct trial trial)
{
    for (const struct size_rule *size = trial.call->sizes; size->name; size++) {
        if (size->is_planned)
            REFUSES(with_size(trial, size->name, size->value + 1), size->name);
        REFUSES(with_size(trial, size->name, SIZE_MAX / 8 + 1), size->name); /* 0 bytes, wrapped */
        REFUSES(with_size(trial, size->name, SIZE_MAX), size->name);
    }
    trial.with = (struct arguments){.plan = trial.with.plan, .stream = trial.with.stream};
    ACCEPTS(trial);
}

TEST("sizes above their limits, and all 0", ON_BOTH)
{
    for_each_call(backend, try_sizes);
}

static void try_count_source(struct trial trial)
{
    parprim_plan *plan = trial.with.plan;
    if (!trial.call->takes_count_source) {
        REFUSED(parprim_plan_set_count_source(plan, trial.with.arrays[0]), "plan");
        ACCEPTS(trial); /* which a source within an output would prevent */
        return;
    }
    for (const struct array_rule *array = trial.call->arrays; array->name; array++) {
        void *last_item = address(trial, array->name) + array->bytes - 8;
        MUST(parprim_plan_set_count_source(plan, last_item));
        if (array->written)
            REFUSES(trial, "source");
        else
            ACCEPTS(trial);
    }
}

TEST("count sources", ON_BOTH)
{
    for_each_call(backend, try_count_source);
}

static void try_workspace(struct trial trial, size_t bytes)
{
    struct array array = array_create(&trial.memory->backend, bytes + SLOT);
    char *workspace = array_put(&array, NULL, bytes + SLOT, 0);
    REFUSES(trial, "workspace");
    MUST(parprim_plan_set_workspace(trial.with.plan, workspace, bytes));
    for (const struct array_rule *rule = trial.call->arrays; rule->name; rule++)
        REFUSES(with_array(trial, rule->name, workspace + (bytes - 1) / 8 * 8), rule->name);
    EXPECT_UNTOUCHED(&array, NULL);
    ACCEPTS(trial);
}

/* The plans are large enough that every sort needs a workspace. */
TEST("missing and overlapped workspaces", ON_BOTH)
{
    for (const struct call *call = calls; call < calls + CALL_COUNT; call++) {
        struct request request = *call->request;
        size_t bytes = 0;
        request.max_count = 64 * KIB;
        request.flags |= PARPRIM_EXTERNAL_WORKSPACE;
        const struct trial trial = begin(backend, call, request);
        MUST(parprim_plan_workspace_bytes(trial.with.plan, &bytes));
        CHECK(bytes > 0 || call > &calls[CALL_MULTISPLIT_BITS]);
        if (bytes > 0)
            try_workspace(trial, bytes);
        else
            ACCEPTS(trial);
        end(trial);
    }
}

TEST("positions for values", ON_BOTH)
{
    for (const struct call *call = calls; call <= &calls[CALL_MERGE]; call++) {
        struct request request = *call->request;
        request.flags |= PARPRIM_INDICES;
        struct trial trial = begin(backend, call, request);
        for (const struct array_rule *array = call->arrays; array->name; array++)
            if (!array->written && strstr(array->name, "values"))
                trial = with_array(trial, array->name, address(trial, "keys_out") + 1);
        ACCEPTS(trial);
        trial = with_array(trial, "keys_out", NULL);
        ACCEPTS(trial);
        REFUSES(with_array(trial, "values_out", NULL), "values_out");
        REFUSES(moved(trial, "values_out", 4), "values_out");
        const char *keys = call == &calls[CALL_MERGE] ? "keys_b" : "keys_in";
        REFUSES(with_array(trial, "values_out", address(trial, keys)), keys);
        end(trial);
    }
}

/* A key of 16 bytes needs the alignment of 8, and a plan for keys alone ignores the values. */
TEST("U128 keys alone", ON_BOTH)
{
    for (const struct call *call = calls; call <= &calls[CALL_SEARCH]; call++) {
        struct request request = *call->request;
        request.key = PARPRIM_U128;
        request.width = 0;
        struct trial trial = begin(backend, call, request);
        for (const struct array_rule *array = call->arrays; array->name; array++)
            if (strstr(array->name, "values"))
                trial = with_array(trial, array->name, (char *)trial.with.arrays[0] + 1);
        const char *keys = call == &calls[CALL_SEARCH] ? "queries" : "keys_out";
        ACCEPTS(moved(trial, keys, 8));
        REFUSES(moved(trial, keys, 4), keys);
        end(trial);
    }
}

TEST("a pitch too small or too large", ON_BOTH)
{
    for (const struct call *call = &calls[CALL_SORT_ROWS]; call <= &calls[CALL_TOP_K]; call++) {
        const size_t length = call->request->max_count, rows = call->request->max_runs;
        const struct trial trial = begin(backend, call, *call->request);
        ACCEPTS(with_size(trial, "pitch", length));
        REFUSES(with_size(trial, "pitch", length - 1), "pitch");
        REFUSES(with_size(trial, "pitch", SIZE_MAX / (rows - 1) + 1), "pitch"); /* the span wraps */
        end(trial);
    }
}

/* The counts are within their limits, but times the width they wrap to a few bytes. */
TEST("arrays whose bytes overflow", ON_BOTH)
{
    const size_t width = (size_t)1 << 20, count = SIZE_MAX / width + 1;
    const struct request wide = {PARPRIM_U64, width, 1, 2, .max_k = 1};
    struct trial trial = begin(backend, &calls[CALL_SORT_ROWS], wide);
    trial = with_size(with_size(trial, "length", 1), "rows", 2);
    REFUSES(with_size(trial, "pitch", count), "limit");
    end(trial);

    trial = begin(backend, &calls[CALL_GATHER], wide);
    REFUSES(with_size(with_size(trial, "count", 1), "in_count", count), "limit");
    end(trial);
    trial = begin(backend, &calls[CALL_SCATTER], wide);
    REFUSES(with_size(with_size(trial, "count", 1), "out_count", count), "limit");
    end(trial);
}

TEST("k above length, and no buckets", ON_BOTH)
{
    const size_t k = calls[CALL_TOP_K].request->max_k;
    struct trial trial = begin(backend, &calls[CALL_TOP_K], *calls[CALL_TOP_K].request);
    ACCEPTS(with_size(trial, "length", k));
    REFUSES(with_size(trial, "length", k - 1), "k");
    end(trial);

    trial = begin(backend, &calls[CALL_MULTISPLIT], *calls[CALL_MULTISPLIT].request);
    ACCEPTS(with_size(trial, "buckets", 1));
    REFUSES(with_size(trial, "buckets", 0), "buckets");
    /* The offsets are written even for no items. */
    REFUSES(moved(with_size(trial, "count", 0), "offsets_out", 4), "offsets_out");
    end(trial);
}

TEST("32-bit indices", ON_BOTH)
{
    static const struct {
        enum call_id call;
        const char *array;
    } uses[] = {
        {CALL_SORT_SEGMENTS, "offsets"},
        {CALL_TOP_K_SEGMENTS, "offsets"},
        {CALL_TOP_K_SEGMENTS, "counts_out"},
        {CALL_MULTISPLIT, "offsets_out"},
        {CALL_MULTISPLIT_BITS, "offsets_out"},
        {CALL_SEARCH, "indices_out"},
        {CALL_GATHER, "indices"},
        {CALL_SCATTER, "indices"},
    };
    for (size_t i = 0; i < LENGTH(uses); i++) {
        struct request request = *calls[uses[i].call].request;
        request.flags = 0;
        const struct trial trial = begin(backend, &calls[uses[i].call], request);
        ACCEPTS(moved(trial, uses[i].array, 4));
        REFUSES(moved(trial, uses[i].array, 2), uses[i].array);
        if (uses[i].call == CALL_SEARCH)
            REFUSES(with_size(trial, "sorted_count", (size_t)UINT32_MAX + 1), "sorted_count");
        end(trial);
    }
}
