/* parprim_hash(): even, changed by the seed, and the same on every back end. */
#include "tests/table/common.h"

enum { COUNT = 1 << 15, BUCKETS = 63 };

static const uint32_t *hash_all(const struct backend *backend, parprim_plan *plan, const void *keys,
                                uint64_t seed, size_t buckets)
{
    struct array out = array_from(backend, NULL, 4, COUNT);
    MUST(parprim_hash(plan, out.data, keys, seed, COUNT, buckets, backend->stream));
    return FETCH(&out);
}

/* 520 items are due in each bucket, with a deviation of 23. */
static void check_even(const uint32_t *buckets, const uint32_t *with_other_seed)
{
    size_t sizes[BUCKETS] = {0}, unmoved = 0;
    for (size_t i = 0; i < COUNT; i++) {
        REQUIRE(buckets[i] < BUCKETS);
        sizes[buckets[i]]++;
        unmoved += buckets[i] == with_other_seed[i];
    }
    for (size_t bucket = 0; bucket < BUCKETS; bucket++)
        CHECK(sizes[bucket] > 400 && sizes[bucket] < 640);
    CHECK(unmoved < 640);
}

TEST("hashing into buckets", ON_BOTH)
{
    uint64_t checksum = 0;
    void *keys = case_alloc((size_t)8 * COUNT);
    for (size_t bytes = 4; bytes <= 8; bytes += 4) {
        parprim_plan *plan = NULL;
        PLAN(&plan, parprim_plan_hash, bytes == 4 ? PARPRIM_I32 : PARPRIM_U64, COUNT, 0);
        for (size_t shift = 0; shift <= 8 * bytes - 16; shift += 16) {
            tap_label("%zu-byte keys, 2^%zu apart", bytes, shift);
            for (size_t i = 0; i < COUNT; i++)
                set_item(keys, bytes, i, (uint64_t)i << shift);
            const void *in = array_from(backend, keys, bytes, COUNT).data;
            check_even(hash_all(backend, plan, in, 0, BUCKETS),
                       hash_all(backend, plan, in, (uint64_t)1 << 63, BUCKETS));
            const uint32_t *whole = hash_all(backend, plan, in, shift, (size_t)1 << 32);
            checksum = add_to_checksum(checksum, &types[PARPRIM_U32], whole, COUNT);
        }
        MUST(parprim_hash(plan, NULL, NULL, 0, 0, 1, backend->stream));
        drop_plan(&plan);
    }
    CHECK_EQUAL(checksum, 0x63b11c8057bf451f);
}
