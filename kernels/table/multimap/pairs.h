/* How a multimap keeps its pairs and finds a key's, in C that both back ends compile.
 *
 * A multimap is a sorted array with a directory, and follows no paper. It appends pairs of hash and
 * value. Before a query it sorts them by hash, if any are new, and notes where each *bucket*
 * begins: the pairs whose hashes share their highest bits. The hash is one to one, so it stands for
 * the key. */
#ifndef PP_KERNELS_TABLE_MULTIMAP_PAIRS_H
#define PP_KERNELS_TABLE_MULTIMAP_PAIRS_H

#include "kernels/table/multimap/tuning.h"
#include "lib/items/hashes.h"
#include "lib/items/indices.h"

struct pp_multimap_state {
    uint64_t size;
    uint64_t salt;    /* of the hash; drawn when the first pair goes in */
    uint64_t to_sort; /* the size if pairs are new, otherwise 0 */
    pp_u64 matches;   /* that this call has counted so far */
    uint32_t bucket_bits;
};

/* All that lasts from call to call. */
struct pp_multimap_view {
    struct pp_multimap_state *state;
    void *hashes, *values;
    uint64_t *bucket_starts;
    uint64_t capacity;
};

/* A key or a hash. Only one of 16 bytes has a `low` word. */
struct pp_wide_key {
    uint64_t high, low;
};

PP_GENERIC struct pp_wide_key pp_wide_key_at(const void *keys, unsigned bytes, uint64_t i)
{
    const uint64_t *words = (const uint64_t *)keys;
    const struct pp_wide_key key = {bytes == 16 ? words[2 * i + 1] : pp_index_at(keys, bytes, i),
                                    bytes == 16 ? words[2 * i] : 0};
    return key;
}

PP_GENERIC void pp_set_wide_key(void *keys, unsigned bytes, uint64_t i, struct pp_wide_key key)
{
    if (bytes == 16) {
        ((uint64_t *)keys)[2 * i] = key.low;
        ((uint64_t *)keys)[2 * i + 1] = key.high;
    } else {
        pp_set_index(keys, bytes, i, key.high);
    }
}

PP_GENERIC bool pp_is_below(struct pp_wide_key a, struct pp_wide_key b)
{
    return (a.high < b.high) | ((a.high == b.high) & (a.low < b.low));
}

PP_GENERIC unsigned pp_high_bytes(unsigned bytes)
{
    return bytes == 4 ? 4 : 8;
}

/* A low word stays as it is, and salts the high one. */
PP_GENERIC uint64_t pp_salt_beside(struct pp_wide_key key, unsigned bytes, uint64_t salt)
{
    return bytes == 16 ? pp_mix(key.low ^ salt, 8) : salt;
}

PP_GENERIC struct pp_wide_key pp_hash_of(struct pp_wide_key key, unsigned bytes, uint64_t salt)
{
    key.high = pp_mix(key.high ^ pp_salt_beside(key, bytes, salt), pp_high_bytes(bytes));
    return key;
}

PP_GENERIC struct pp_wide_key pp_key_of(struct pp_wide_key hash, unsigned bytes, uint64_t salt)
{
    hash.high = pp_unmix(hash.high, pp_high_bytes(bytes)) ^ pp_salt_beside(hash, bytes, salt);
    return hash;
}

/* The directory's bits: at least one, and fewer than the narrowest hash has. */
PP_GENERIC unsigned pp_bucket_bits_for(uint64_t pairs)
{
    unsigned bits = 1;
    while (bits < PP_MULTIMAP_SMALL_DIRECTORY_BITS &&
           (uint64_t)PP_MULTIMAP_SMALL_BUCKET_PAIRS << bits < pairs)
        bits++;
    while (bits < 31 && (uint64_t)PP_MULTIMAP_BUCKET_PAIRS << bits < pairs)
        bits++;
    return bits;
}

/* From a hash's high word to its bucket. */
PP_GENERIC unsigned pp_bucket_shift(const struct pp_multimap_state *state, unsigned bytes)
{
    return 8 * pp_high_bytes(bytes) - state->bucket_bits;
}

/* Before a loop over the lookups. It keeps their arrays in registers. */
#ifdef __CUDACC__
#define PP_UNROLLED _Pragma("unroll")
#else
#define PP_UNROLLED _Pragma("GCC unroll 8")
#endif

/* For each of some keys: its first pair, and how many it has. */
struct pp_found_pairs {
    uint64_t firsts[PP_MULTIMAP_LOOKUPS], counts[PP_MULTIMAP_LOOKUPS];
};

/* Looks up the keys from `at` on, `stride` apart. Those from `end` on have no pairs. The searches
 * for both bounds of every key bisect their buckets in step. */
PP_GENERIC struct pp_found_pairs pp_find_pairs(const struct pp_multimap_view *map,
                                               const struct pp_multimap_state *state,
                                               const void *keys, unsigned bytes, uint64_t at,
                                               uint64_t end, uint64_t stride)
{
    struct pp_found_pairs found = {{0}, {0}};
    if (at >= end || state->size == 0)
        return found;
    struct pp_wide_key hashes[PP_MULTIMAP_LOOKUPS];
    uint64_t ends[PP_MULTIMAP_LOOKUPS], unseen[PP_MULTIMAP_LOOKUPS], any_unseen = 0;
    PP_UNROLLED
    for (int i = 0; i < PP_MULTIMAP_LOOKUPS; i++) {
        const bool exists = at + i * stride < end;
        hashes[i] = pp_hash_of(pp_wide_key_at(keys, bytes, exists ? at + i * stride : at), bytes,
                               state->salt);
        const uint64_t *starts =
            map->bucket_starts + (hashes[i].high >> pp_bucket_shift(state, bytes));
        found.firsts[i] = ends[i] = starts[0];
        unseen[i] = exists ? starts[1] - starts[0] : 0;
        any_unseen |= unseen[i];
    }
    for (; any_unseen; any_unseen /= 2) {
        struct pp_wide_key for_first[PP_MULTIMAP_LOOKUPS], for_end[PP_MULTIMAP_LOOKUPS];
        PP_UNROLLED
        for (int i = 0; i < PP_MULTIMAP_LOOKUPS; i++) {
            /* A search that is over reads pair 0, and moves by 0. */
            const uint64_t middle = (unseen[i] - 1) / 2;
            for_first[i] =
                pp_wide_key_at(map->hashes, bytes, unseen[i] ? found.firsts[i] + middle : 0);
            for_end[i] = pp_wide_key_at(map->hashes, bytes, unseen[i] ? ends[i] + middle : 0);
        }
        PP_UNROLLED
        for (int i = 0; i < PP_MULTIMAP_LOOKUPS; i++) {
            const uint64_t step = unseen[i] - unseen[i] / 2;
            found.firsts[i] += step & -(uint64_t)pp_is_below(for_first[i], hashes[i]);
            ends[i] += step & -(uint64_t)!pp_is_below(hashes[i], for_end[i]);
            unseen[i] /= 2;
        }
    }
    PP_UNROLLED
    for (int i = 0; i < PP_MULTIMAP_LOOKUPS; i++)
        found.counts[i] = ends[i] - found.firsts[i];
    return found;
}

#endif
