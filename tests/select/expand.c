/* Expand, from counts and from offsets, against a serial loop. */
#include "tests/support/rig.h"

#include <inttypes.h>
#include <stdio.h>

enum shape { SHORT, SPARSE, MEDIUM, POWER_LAW, ONE_GIANT, ALIKE, SHAPES };

struct expand_trial {
    struct array counts, in, first_ranks, owners, ranks, total;
    uint64_t random;
};

struct request {
    size_t bytes;
    bool from_offsets;
    uint64_t source; /* no count source if it is the count */
    size_t capacity;
};

/* With about `outputs` in all, as far as the shape allows. Returns how many. */
static uint64_t make_counts(struct expand_trial *trial, enum shape shape, size_t count,
                            size_t outputs)
{
    uint64_t *counts = array_resize(&trial->counts, sizeof *counts, count);
    const size_t giant = random_below(&trial->random, count);
    uint64_t total = 0;
    for (size_t i = 0; i < count; total += counts[i++]) {
        const uint64_t draw = random_below(&trial->random, count);
        counts[i] = shape == SHORT       ? random_below(&trial->random, 3)
                    : shape == SPARSE    ? (draw < 5) * (1 + outputs / 8)
                    : shape == MEDIUM    ? random_below(&trial->random, 2 * outputs / count + 2)
                    : shape == POWER_LAW ? outputs / 8 / (1 + draw)
                    : shape == ONE_GIANT ? (i == giant ? outputs : draw % 2)
                                         : outputs / count;
    }
    return total;
}

static const void *send_input(struct expand_trial *trial, struct request request, size_t shift)
{
    const size_t count = trial->counts.count;
    void *in = array_resize(&trial->in, request.bytes, count + (request.from_offsets && count));
    uint64_t offset = (request.bytes == 8 ? TWO_TO_32 - 9 : 77) * random_below(&trial->random, 2);
    for (size_t i = 0; i < trial->in.count; i++) {
        const uint64_t own = i < count ? get_item(trial->counts.items, 8, i) : 0;
        set_item(in, request.bytes, i, request.from_offsets ? offset : own);
        offset += own;
    }
    return array_send(&trial->in, shift);
}

static const void *send_first_ranks(struct expand_trial *trial, size_t bytes, size_t shift)
{
    void *ranks = array_resize(&trial->first_ranks, bytes, trial->counts.count);
    for (size_t i = 0; i < trial->counts.count; i++)
        set_item(ranks, bytes, i, i % 5 ? random_next(&trial->random) : UINT64_MAX - 1);
    return array_send(&trial->first_ranks, shift);
}

/* Returns the full count. */
static uint64_t expand_serially(struct expand_trial *trial, struct request request,
                                bool has_first_ranks)
{
    const size_t bytes = request.bytes;
    uint64_t total = 0;
    for (size_t i = 0; i < trial->counts.count && i < request.source; i++) {
        const uint64_t own = get_item(trial->counts.items, 8, i);
        const uint64_t first = has_first_ranks ? get_item(trial->first_ranks.items, bytes, i) : 0;
        for (uint64_t rank = 0; rank < own && total + rank < request.capacity; rank++) {
            set_item(trial->owners.items, bytes, total + rank, i);
            set_item(trial->ranks.items, bytes, total + rank, first + rank);
        }
        total += own;
    }
    return total;
}

static size_t any_shift(struct expand_trial *trial, size_t bytes)
{
    return random_below(&trial->random, 2) * random_below(&trial->random, 32) * bytes;
}

/* The seed chooses the alignments, the workspace, and which arrays are left out. */
static void check(struct expand_trial *trial, struct request request)
{
    const size_t count = trial->counts.count, bytes = request.bytes;
    tap_label("%zu %s of %zu bytes, source %" PRIu64 ", capacity %zu, seed %" PRIu64, count,
              request.from_offsets ? "offsets" : "counts", bytes, request.source, request.capacity,
              trial->random);
    const uint64_t omitted = random_below(&trial->random, 8);
    const bool borrows = random_below(&trial->random, 2);
    const bool has_first_ranks = !request.from_offsets && random_below(&trial->random, 2);
    parprim_plan *plan = NULL;
    PLAN(&plan, (request.from_offsets ? parprim_plan_expand_offsets : parprim_plan_expand), count,
         (bytes == 8 ? PARPRIM_INDEX_64 : 0) | (borrows ? PARPRIM_EXTERNAL_WORKSPACE : 0));
    if (borrows)
        lend_workspace(plan, trial->random);
    if (request.source != count)
        set_count_source(plan, request.source);

    const void *in = send_input(trial, request, any_shift(trial, bytes));
    const void *first_ranks =
        has_first_ranks ? send_first_ranks(trial, bytes, any_shift(trial, bytes)) : NULL;
    array_resize(&trial->owners, bytes, request.capacity);
    array_resize(&trial->ranks, bytes, request.capacity);
    const uint64_t total = expand_serially(trial, request, has_first_ranks);
    const size_t written = lesser(total, request.capacity);

    /* The second call finds what the first left in the workspace. */
    for (int call = 0; call < (case_backend()->is_gpu ? 2 : 1); call++) {
        void *owners = array_poison(&trial->owners, any_shift(trial, bytes));
        void *ranks = array_poison(&trial->ranks, any_shift(trial, bytes));
        uint64_t *count_out = array_put(&trial->total, NULL, sizeof total, 8);
        owners = omitted == 0 ? NULL : owners;
        ranks = omitted == 1 ? NULL : ranks;
        count_out = omitted == 2 ? NULL : count_out;
        if (request.from_offsets)
            MUST(parprim_expand_offsets(plan, owners, ranks, count_out, in, count, request.capacity,
                                        case_stream()));
        else
            MUST(parprim_expand(plan, owners, ranks, count_out, in, first_ranks, count,
                                request.capacity, case_stream()));
        EXPECT_ITEMS(&trial->owners, trial->owners.items, bytes, owners ? written : 0, NULL);
        EXPECT_ITEMS(&trial->ranks, trial->ranks.items, bytes, ranks ? written : 0, NULL);
        EXPECT_ITEMS(&trial->total, &total, sizeof total, count_out != NULL, NULL);
    }
    EXPECT_HOST_COPY(&trial->in);
    drop_plan(&plan);
}

static struct request request_for(size_t turn, uint64_t source, size_t capacity)
{
    return (struct request){turn % 2 ? 8 : 4, turn / 2 % 2, source, capacity};
}

TEST("worked examples", ON_BOTH)
{
    uint32_t *owners = device_put(NULL, 5 * sizeof *owners);
    uint32_t *ranks = device_put(NULL, 5 * sizeof *ranks);
    uint64_t *total = device_put(NULL, sizeof *total);
    void *stream = backend->stream;
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_expand, 3, 0);
    MUST(parprim_expand(plan, owners, ranks, total, PUT(uint32_t, 2, 0, 3), NULL, 3, 5, stream));
    EXPECT_AT(owners, uint32_t, 0, 0, 2, 2, 2);
    EXPECT_AT(ranks, uint32_t, 0, 1, 0, 1, 2);
    EXPECT_AT(total, uint64_t, 5);
    MUST(parprim_expand(plan, NULL, ranks, NULL, PUT(uint32_t, 2, 0, 3), PUT(uint32_t, 40, 7, 10),
                        3, 4, stream));
    EXPECT_AT(ranks, uint32_t, 40, 41, 10, 11, 2);
    MUST(parprim_expand(plan, NULL, NULL, total, PUT(uint32_t, 1, 8), NULL, 2, 5, stream));
    EXPECT_AT(total, uint64_t, 9);

    PLAN(&plan, parprim_plan_expand_offsets, 3, 0);
    MUST(parprim_expand_offsets(plan, owners, ranks, total, PUT(uint32_t, 6, 7, 11, 11), 3, 5,
                                stream));
    EXPECT_AT(owners, uint32_t, 0, 1, 1, 1, 1);
    EXPECT_AT(ranks, uint32_t, 0, 0, 1, 2, 3);
    EXPECT_AT(total, uint64_t, 5);
}

TEST("every shape of counts", ON_BOTH)
{
    const size_t counts[] = {1, 37, 4099, sized(backend, 700001, 140001, 9001)};
    const size_t outputs = sized(backend, 1000000, 150000, 70000);
    struct expand_trial trial = {0};
    for (size_t i = 0; i < SHAPES * LENGTH(counts); i += scaled(1, 5)) {
        const size_t count = counts[i % LENGTH(counts)];
        const uint64_t total = make_counts(&trial, i / LENGTH(counts), count, outputs);
        for (size_t turn = 0; turn < sized(backend, 4, 1, 1); turn++)
            check(&trial, request_for(i + i / LENGTH(counts) + turn, count, total + turn));
    }
}

/* A GPU's tiles have 512 or 1024 items, and its pieces 8192 outputs. */
TEST("sizes round a tile and a piece", ON_BOTH)
{
    static const size_t counts[] = {0, 511, 512, 1023, 1024, 1025, 4096};
    struct expand_trial trial = {0};
    for (size_t i = 0; i < LENGTH(counts); i += scaled(1, 4))
        for (size_t each = 0; each <= 16; each += scaled(8, 16)) {
            const uint64_t total = make_counts(&trial, ALIKE, counts[i], each * counts[i]);
            for (size_t turn = 0; turn < sized(backend, 4, 1, 1); turn++)
                check(&trial, request_for(i + each / 8 + turn, counts[i], total + 1));
        }
}

TEST("capacities and count sources", ON_BOTH)
{
    const size_t count = scaled(9001, 2500);
    const uint64_t sources[] = {0, 1, 2048, count - 1, TWO_TO_32 + 1};
    struct expand_trial trial = {0};
    for (size_t shape = 0; shape < SHAPES; shape += scaled(1, 4)) {
        const uint64_t total = make_counts(&trial, shape, count, scaled(100000, 40000));
        const size_t capacities[] = {0, 1, 8191, 16384, total - 1};
        for (size_t i = shape % 2; i < LENGTH(sources); i += sized(backend, 1, 2, 2)) {
            check(&trial, request_for(shape + i, count, capacities[i]));
            check(&trial, request_for(shape + i, sources[i], total));
        }
    }
}

TEST("a full count past 2^32", ON_BOTH)
{
    struct expand_trial trial = {0};
    make_counts(&trial, SHORT, 5000, 0);
    for (size_t i = 1000; i < 5000; i += 999)
        set_item(trial.counts.items, 8, i, UINT32_MAX);
    check(&trial, (struct request){4, false, 5000, 40000});
    set_item(trial.counts.items, 8, 4000, (uint64_t)1 << 47);
    check(&trial, (struct request){8, false, 5000, 40000});
    check(&trial, (struct request){8, true, 5000, 40000});
}

TEST("offsets that descend", ON_BOTH)
{
    enum { COUNT = 5000, CAPACITY = 70000 };
    static const size_t places[] = {0, 7, 1023, 2047, 2048, COUNT - 1};
    struct array offsets = {0}, owners = {0};
    parprim_plan *plan = NULL;
    for (size_t i = 0; i < 2 * LENGTH(places); i += scaled(1, 3)) {
        const size_t bytes = i % 2 ? 8 : 4, place = places[i / 2];
        char message[32];
        (void)snprintf(message, sizeof message, "offsets[%zu]", place);
        array_resize(&offsets, bytes, COUNT + 1);
        for (size_t j = 0; j <= COUNT; j++)
            set_item(offsets.items, bytes, j, j == place ? UINT32_MAX : 3 * j);
        PLAN(&plan, parprim_plan_expand_offsets, COUNT, bytes == 8 ? PARPRIM_INDEX_64 : 0);
        void *out = array_put(&owners, NULL, CAPACITY * bytes, 0);
        const void *in = array_send(&offsets, 0);
        DATA_FAULT(
            backend,
            parprim_expand_offsets(plan, out, NULL, NULL, in, COUNT, CAPACITY, backend->stream),
            message);
        EXPECT_GUARDS(&owners);

        /* A fault past the count is none. */
        MUST(parprim_expand_offsets(plan, out, NULL, NULL, in, place, CAPACITY, backend->stream));
        MUST(parprim_synchronize(backend->context, backend->stream));
    }
}

/* 2^17 counts of -1 would wrap a sum even if each were cut to 2^48. */
TEST("counts that add up to 2^48 or more", ON_BOTH)
{
    enum { COUNT = 1 << 17, CAPACITY = 70000 };
    struct array counts = {0}, ranks = {0};
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_expand, COUNT, PARPRIM_INDEX_64);
    memset(array_resize(&counts, 8, COUNT), 0xff, (size_t)8 * COUNT);
    void *out = array_put(&ranks, NULL, (size_t)8 * CAPACITY, 0);
    const void *in = array_send(&counts, 0);
    void *stream = backend->stream;
    DATA_FAULT(backend, parprim_expand(plan, NULL, out, NULL, in, NULL, COUNT, CAPACITY, stream),
               "negative");
    EXPECT_GUARDS(&ranks);

    const uint64_t half = (uint64_t)1 << 47;
    uint64_t *total = device_put(NULL, sizeof *total);
    in = PUT(uint64_t, half, half - 1, 1);
    DATA_FAULT(backend, parprim_expand(plan, NULL, NULL, total, in, NULL, 3, 0, stream), "2^48");
    MUST(parprim_expand(plan, NULL, NULL, total, in, NULL, 2, 0, stream));
    EXPECT_AT(total, uint64_t, 2 * half - 1);
}
