/* The table's inner loops, with an instance for each width of key and value. A batch hashes and
 * prefetches well ahead of the key that it works on, so many cache misses are under way at once. */
#include "lib/table/host_probes.h"

#include "lib/items/hashes.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

/* What an instance is compiled for. */
struct form {
    size_t key_bytes;
    size_t value_bytes;
};

PP_GENERIC size_t bucket_slots(struct form form)
{
    return PP_LINE_BYTES / (form.key_bytes + form.value_bytes);
}

PP_GENERIC uint64_t key_in(struct form form, const char *bucket, size_t slot)
{
    return pp_load(bucket, slot, form.key_bytes);
}

PP_GENERIC size_t value_offset(struct form form, size_t slot)
{
    return PP_LINE_BYTES - (bucket_slots(form) - slot) * form.value_bytes;
}

PP_GENERIC bool is_full(struct form form, const char *bucket)
{
    return key_in(form, bucket, bucket_slots(form) - 1) != 0;
}

#if defined(__SSE2__)
/* Gives 16 bits for each of eight 4-byte keys. */
PP_GENERIC __m128i match_eight(const __m128i *keys, __m128i wanted)
{
    return _mm_packs_epi32(_mm_cmpeq_epi32(keys[0], wanted), _mm_cmpeq_epi32(keys[1], wanted));
}
#endif

/* Bit i tells whether slot i holds `key`. Bits past the last slot mean nothing. */
PP_GENERIC unsigned match_slots(struct form form, const void *bucket, uint64_t key)
{
#if defined(__SSE2__)
    if (form.key_bytes == 4) {
        const __m128i wanted = _mm_set1_epi32((int)key);
        const __m128i low = match_eight(bucket, wanted);
        const __m128i high =
            bucket_slots(form) > 8 ? match_eight((const __m128i *)bucket + 2, wanted) : low;
        return (unsigned)_mm_movemask_epi8(_mm_packs_epi16(low, high));
    }
#endif
    const size_t slots = bucket_slots(form);
    unsigned matches = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < slots; i++)
        matches |= (unsigned)(key_in(form, bucket, i) == key) << i;
    return matches;
}

/* The first slot that holds `key`, or the number of slots. No branch depends on which it is. */
PP_GENERIC size_t slot_of(struct form form, const char *bucket, uint64_t key)
{
    const unsigned matches = match_slots(form, bucket, key);
    return (size_t)__builtin_ctz(matches | 1U << bucket_slots(form));
}

PP_GENERIC char *bucket_at(const struct pp_buckets *buckets, size_t index)
{
    return buckets->lines + index * PP_LINE_BYTES;
}

PP_GENERIC size_t after(const struct pp_buckets *buckets, size_t index)
{
    return index + 1 == buckets->count ? 0 : index + 1;
}

PP_GENERIC uint64_t hash(const struct pp_buckets *buckets, uint64_t key)
{
    return pp_mix_high(key ^ buckets->seed);
}

PP_GENERIC size_t home_of(const struct pp_buckets *buckets, uint64_t key)
{
    return pp_multiply_high(hash(buckets, key), buckets->count);
}

/* Prefetches the home bucket of key `index`, if the batch has one, and notes it in `homes`. */
PP_GENERIC void look_ahead(struct form form, const struct pp_buckets *buckets,
                           const struct pp_batch *batch, size_t index, size_t *homes)
{
    if (index >= batch->count)
        return;
    const size_t home = home_of(buckets, pp_load(batch->keys, index, form.key_bytes));
    homes[index % PP_TABLE_KEYS_IN_FLIGHT] = home;
    __builtin_prefetch(bucket_at(buckets, home), 0, 2);
}

PP_GENERIC void start_ahead(struct form form, const struct pp_buckets *buckets,
                            const struct pp_batch *batch, size_t *homes)
{
    for (size_t i = 0; i < pp_min(batch->count, PP_TABLE_KEYS_IN_FLIGHT); i++)
        look_ahead(form, buckets, batch, i, homes);
}

PP_GENERIC size_t next_home(struct form form, const struct pp_buckets *buckets,
                            const struct pp_batch *batch, size_t index, size_t *homes)
{
    const size_t home = homes[index % PP_TABLE_KEYS_IN_FLIGHT];
    look_ahead(form, buckets, batch, index + PP_TABLE_KEYS_IN_FLIGHT, homes);
    return home;
}

enum outcome { FOUND, ABSENT, OUT_OF_REACH };

struct probe {
    enum outcome outcome;
    size_t index; /* of the bucket that has the key, or else room for it */
    size_t slot;
};

/* Looks for a key other than 0 in up to `reach` buckets, at least one. */
PP_GENERIC struct probe search(struct form form, const struct pp_buckets *buckets, uint64_t key,
                               size_t index, size_t reach)
{
    do {
        const char *bucket = bucket_at(buckets, index);
        const size_t slot = slot_of(form, bucket, key);
        if (slot < bucket_slots(form))
            return (struct probe){FOUND, index, slot};
        if (!is_full(form, bucket))
            return (struct probe){ABSENT, index, 0};
        index = after(buckets, index);
    } while (--reach);
    return (struct probe){OUT_OF_REACH, 0, 0};
}

PP_GENERIC void find(struct form form, struct pp_buckets buckets, struct pp_batch batch,
                     uint8_t *found)
{
    size_t homes[PP_TABLE_KEYS_IN_FLIGHT] = {0};
    start_ahead(form, &buckets, &batch, homes);
    for (size_t i = 0; i < batch.count; i++) {
        const size_t home = next_home(form, &buckets, &batch, i, homes);
        const uint64_t key = pp_load(batch.keys, i, form.key_bytes);
        const void *value = NULL;
        if (key != 0) {
            const struct probe probe = search(form, &buckets, key, home, buckets.count);
            if (probe.outcome == FOUND)
                value = bucket_at(&buckets, probe.index) + value_offset(form, probe.slot);
        } else if (buckets.zero->present) {
            value = &buckets.zero->value;
        }
        if (value && batch.values)
            pp_store(batch.values, i, form.value_bytes, pp_load(value, 0, form.value_bytes));
        if (found)
            found[i] = value != NULL;
    }
}

PP_GENERIC uint64_t combine(const struct pp_change *change, uint64_t old, uint64_t value,
                            size_t bytes)
{
    if (change->kind == PP_ASSIGN)
        return value;
    if (change->kind == PP_ADD)
        return old + value;
    if (change->kind == PP_GREATEST)
        return pp_encode_integer(change->order, value) > pp_encode_integer(change->order, old)
                   ? value
                   : old;
    const uint64_t code = pp_encode_merging_nans(bytes, change->order, value);
    return code > pp_encode_merging_nans(bytes, change->order, old) ? value : old;
}

/* Gives a key that was absent its value. `value` is as the batch has it. */
PP_GENERIC void start_cell(struct form form, const struct pp_change *change, void *cell,
                           uint64_t key, uint64_t value)
{
    if (change->kind == PP_KEEP) {
        if (change->new_flags)
            change->new_flags[value] = 1;
        value = change->values ? pp_load(change->values, value, form.value_bytes) : 0;
    } else if (change->kind == PP_NUMBER && change->new_cells) {
        change->new_cells[value] = cell;
    } else if (change->kind == PP_NUMBER) {
        value = (*change->next_id)++;
        pp_store(change->keys_by_id, value, form.key_bytes, key);
    }
    pp_store(cell, 0, form.value_bytes, value);
}

/* This and erase() return false if the quota does not suffice; nothing has changed then. */
PP_GENERIC bool upsert(struct form form, const struct pp_buckets *buckets,
                       const struct pp_change *change, struct pp_quota *quota, uint64_t key,
                       uint64_t value, size_t home, size_t reach)
{
    const size_t bytes = form.value_bytes;
    struct probe probe = {ABSENT, home, 0};
    if (key != 0)
        probe = search(form, buckets, key, home, reach);
    else if (buckets->zero->present)
        probe.outcome = FOUND;
    if (probe.outcome == OUT_OF_REACH)
        return false;

    char *bucket = bucket_at(buckets, probe.index);
    if (probe.outcome == ABSENT) {
        if (quota->room == 0) {
            quota->overflowed |= quota->table_full;
            return quota->table_full;
        }
        quota->room--;
        if (key != 0) {
            probe.slot = slot_of(form, bucket, 0);
            pp_store(bucket, probe.slot, form.key_bytes, key);
        } else {
            buckets->zero->present = true;
        }
    }
    void *cell = key ? (void *)(bucket + value_offset(form, probe.slot)) : &buckets->zero->value;
    if (probe.outcome == ABSENT)
        start_cell(form, change, cell, key, value);
    else if (bytes > 0 && change->kind < PP_KEEP)
        pp_store(cell, 0, bytes, combine(change, pp_load(cell, 0, bytes), value, bytes));
    return true;
}

PP_GENERIC void move_entry(struct form form, char *to, size_t to_slot, const char *from,
                           size_t from_slot)
{
    const uint64_t value = pp_load(from + value_offset(form, from_slot), 0, form.value_bytes);
    pp_store(to, to_slot, form.key_bytes, key_in(form, from, from_slot));
    pp_store(to + value_offset(form, to_slot), 0, form.value_bytes, value);
}

PP_GENERIC size_t distance(const struct pp_buckets *buckets, size_t from, size_t to)
{
    return to >= from ? to - from : to + buckets->count - from;
}

/* Backward-shift deletion: fills the hole with a later entry that probed past it, then that entry's
 * hole, and so on. */
PP_GENERIC void close_hole(struct form form, const struct pp_buckets *buckets, struct probe hole)
{
    size_t index = hole.index;
    while (is_full(form, bucket_at(buckets, index)) && after(buckets, index) != hole.index) {
        index = after(buckets, index);
        const char *bucket = bucket_at(buckets, index);
        const size_t gap = distance(buckets, hole.index, index);
        const size_t used = slot_of(form, bucket, 0);
        for (size_t slot = 0; slot < used; slot++) {
            if (distance(buckets, home_of(buckets, key_in(form, bucket, slot)), index) < gap)
                continue;
            move_entry(form, bucket_at(buckets, hole.index), hole.slot, bucket, slot);
            hole = (struct probe){FOUND, index, slot};
            break;
        }
    }
    char *bucket = bucket_at(buckets, hole.index);
    const size_t last = slot_of(form, bucket, 0) - 1;
    move_entry(form, bucket, hole.slot, bucket, last);
    pp_store(bucket, last, form.key_bytes, 0);
}

PP_GENERIC bool erase(struct form form, const struct pp_buckets *buckets, struct pp_quota *quota,
                      uint64_t key, size_t home, size_t reach)
{
    if (key == 0) {
        quota->room += buckets->zero->present;
        buckets->zero->present = false;
        return true;
    }
    const struct probe probe = search(form, buckets, key, home, reach);
    if (probe.outcome != FOUND)
        return probe.outcome == ABSENT;
    for (size_t index = probe.index; quota->end && is_full(form, bucket_at(buckets, index));)
        if (++index == quota->end)
            return false;
    close_hole(form, buckets, probe);
    quota->room++;
    return true;
}

PP_GENERIC size_t apply(struct form form, struct pp_buckets buckets, struct pp_change change,
                        struct pp_batch batch, struct pp_quota *shared_quota, bool erasing)
{
    const size_t value_bytes = erasing ? 0 : pp_staged_bytes(form.value_bytes);
    struct pp_quota quota = *shared_quota;
    size_t deferred = 0;
    size_t homes[PP_TABLE_KEYS_IN_FLIGHT] = {0};
    start_ahead(form, &buckets, &batch, homes);
    for (size_t i = 0; i < batch.count; i++) {
        const size_t home = next_home(form, &buckets, &batch, i, homes);
        const size_t reach = quota.end ? quota.end - home : buckets.count;
        const uint64_t key = pp_load(batch.keys, i, form.key_bytes);
        uint64_t value = pp_goes_by_position(change.kind) ? i : 1;
        if (batch.values)
            value = pp_load(batch.values, i, value_bytes);
        const bool done = erasing
                              ? erase(form, &buckets, &quota, key, home, reach)
                              : upsert(form, &buckets, &change, &quota, key, value, home, reach);
        if (!done && quota.end) {
            pp_store(batch.keys, deferred, form.key_bytes, key);
            if (batch.values)
                pp_store(batch.values, deferred, value_bytes, value);
            deferred++;
        }
    }
    *shared_quota = quota;
    return deferred;
}

PP_GENERIC void stage(struct form form, struct pp_buckets buckets, struct pp_batch batch,
                      size_t first, size_t regions, struct pp_batch to, uint32_t *bounds)
{
    uint32_t cursors[PP_TABLE_MAX_REGIONS] = {0};
    for (size_t i = 0; i < batch.count; i++)
        cursors[pp_multiply_high(hash(&buckets, pp_load(batch.keys, i, form.key_bytes)),
                                 regions)]++;
    bounds[0] = 0;
    for (size_t region = 0; region < regions; region++) {
        bounds[region + 1] = bounds[region] + cursors[region];
        cursors[region] = bounds[region];
    }
    for (size_t i = 0; i < batch.count; i++) {
        const uint64_t key = pp_load(batch.keys, i, form.key_bytes);
        const size_t index = cursors[pp_multiply_high(hash(&buckets, key), regions)]++;
        pp_store(to.keys, index, form.key_bytes, key);
        if (to.values)
            pp_store(to.values, index, pp_staged_bytes(form.value_bytes),
                     batch.values ? pp_load(batch.values, i, form.value_bytes) : first + i);
    }
}

/* `places` is a hash table of its own, at most a quarter full, of 1 more than each key's index. */
PP_GENERIC size_t condense(struct form form, struct pp_buckets buckets, struct pp_change change,
                           struct pp_batch batch, struct pp_batch *condensed)
{
    enum { PLACES = 4 * PP_TABLE_HOT_KEYS };
    const size_t bytes = form.value_bytes;
    struct pp_batch to = {condensed->keys, condensed->values, 0};
    uint16_t places[PLACES] = {0};
    size_t i = 0;
    for (; i < batch.count; i++) {
        const uint64_t key = pp_load(batch.keys, i, form.key_bytes);
        size_t place = pp_multiply_high(hash(&buckets, key), PLACES);
        while (places[place] && pp_load(to.keys, places[place] - 1U, form.key_bytes) != key)
            place = (place + 1) % PLACES;
        const uint64_t value = batch.values ? pp_load(batch.values, i, bytes) : 1;
        if (!places[place]) {
            if (to.count == PP_TABLE_HOT_KEYS)
                break;
            pp_store(to.keys, to.count, form.key_bytes, key);
            pp_store(to.values, to.count, pp_staged_bytes(bytes),
                     pp_goes_by_position(change.kind) ? i : value);
            places[place] = (uint16_t)++to.count;
        } else if (bytes > 0 && change.kind < PP_KEEP) {
            const size_t index = places[place] - 1U;
            pp_store(to.values, index, bytes,
                     combine(&change, pp_load(to.values, index, bytes), value, bytes));
        }
    }
    condensed->count = to.count;
    return i;
}

/* Keys may also come into a range from the full buckets just before it. Returns the first home of
 * such a key, and sets *homes to how many buckets from there on can be homes. */
PP_GENERIC size_t homes_of(struct form form, const struct pp_buckets *buckets,
                           struct pp_bucket_range range, size_t *homes)
{
    size_t first = range.begin % buckets->count;
    for (*homes = range.end - range.begin; *homes < buckets->count; ++*homes) {
        const size_t before = (first ? first : buckets->count) - 1;
        if (!is_full(form, bucket_at(buckets, before)))
            break;
        first = before;
    }
    return first;
}

/* The first loop picks out, without a branch, the keys that may lie in the range. It leaves their
 * homes in `slots`. */
PP_GENERIC size_t locate(struct form form, struct pp_buckets buckets, struct pp_batch batch,
                         struct pp_bucket_range range, size_t *slots, uint32_t *positions)
{
    size_t homes = 0, picked = 0, listed = 0;
    const size_t first_home = homes_of(form, &buckets, range, &homes);
    for (size_t i = 0; i < batch.count; i++) {
        const uint64_t key = pp_load(batch.keys, i, form.key_bytes);
        const size_t home = home_of(&buckets, key), ahead = home - first_home;
        slots[picked] = home;
        positions[picked] = (uint32_t)i;
        picked += (ahead < homes) | (ahead + buckets.count < homes) | (key == 0);
    }
    for (size_t i = 0; i < pp_min(picked, PP_TABLE_KEYS_IN_FLIGHT); i++)
        __builtin_prefetch(bucket_at(&buckets, slots[i]), 0, 2);
    for (size_t i = 0; i < picked; i++) {
        if (i + PP_TABLE_KEYS_IN_FLIGHT < picked)
            __builtin_prefetch(bucket_at(&buckets, slots[i + PP_TABLE_KEYS_IN_FLIGHT]), 0, 2);
        const uint64_t key = pp_load(batch.keys, positions[i], form.key_bytes);
        struct probe probe = {buckets.zero->present ? FOUND : ABSENT, buckets.count, 0};
        if (key != 0)
            probe = search(form, &buckets, key, slots[i], buckets.count);
        slots[listed] = probe.index * bucket_slots(form) + probe.slot;
        positions[listed] = positions[i];
        listed += probe.outcome == FOUND && probe.index >= range.begin && probe.index < range.end;
    }
    return listed;
}

PP_GENERIC void *cell_of(struct form form, const struct pp_buckets *buckets, size_t slot)
{
    const size_t index = slot / bucket_slots(form);
    if (index == buckets->count)
        return &buckets->zero->value;
    return bucket_at(buckets, index) + value_offset(form, slot % bucket_slots(form));
}

PP_GENERIC size_t next_listed(const struct pp_buckets *buckets, size_t index)
{
    index += buckets->stride;
    return index < buckets->count ? index : index - buckets->count;
}

PP_GENERIC size_t list(struct form form, struct pp_buckets buckets, size_t index, size_t count,
                       struct pp_batch to)
{
    size_t listed = 0;
    size_t ahead = index;
    for (size_t i = 0; i < PP_TABLE_KEYS_IN_FLIGHT; i++)
        ahead = next_listed(&buckets, ahead);
    for (; count > 0; count--) {
        const char *bucket = bucket_at(&buckets, index);
        __builtin_prefetch(bucket_at(&buckets, ahead), 0, 2);
        index = next_listed(&buckets, index);
        ahead = next_listed(&buckets, ahead);
        const size_t used = slot_of(form, bucket, 0);
        for (size_t slot = 0; listed + slot < to.count && slot < used; slot++) {
            if (to.keys)
                pp_store(to.keys, listed + slot, form.key_bytes, key_in(form, bucket, slot));
            if (to.values)
                pp_store(to.values, listed + slot, form.value_bytes,
                         pp_load(bucket + value_offset(form, slot), 0, form.value_bytes));
        }
        listed += used;
    }
    return listed;
}

#define INSTANCE(name, key_bytes, value_bytes)                                                     \
    static const struct form form_##name = {key_bytes, value_bytes};                               \
    static size_t change_##name(const struct pp_buckets *buckets, const struct pp_change *change,  \
                                const struct pp_batch *batch, struct pp_quota *quota)              \
    {                                                                                              \
        if (change->kind == PP_ERASE)                                                              \
            return apply(form_##name, *buckets, *change, *batch, quota, true);                     \
        return apply(form_##name, *buckets, *change, *batch, quota, false);                        \
    }                                                                                              \
    static void find_##name(const struct pp_buckets *buckets, const struct pp_batch *batch,        \
                            uint8_t *found)                                                        \
    {                                                                                              \
        find(form_##name, *buckets, *batch, found);                                                \
    }                                                                                              \
    static void stage_##name(const struct pp_buckets *buckets, const struct pp_batch *batch,       \
                             size_t first, size_t regions, const struct pp_batch *to,              \
                             uint32_t *bounds)                                                     \
    {                                                                                              \
        stage(form_##name, *buckets, *batch, first, regions, *to, bounds);                         \
    }                                                                                              \
    static size_t condense_##name(const struct pp_buckets *buckets,                                \
                                  const struct pp_change *change, const struct pp_batch *batch,    \
                                  struct pp_batch *to)                                             \
    {                                                                                              \
        return condense(form_##name, *buckets, *change, *batch, to);                               \
    }                                                                                              \
    static size_t locate_##name(const struct pp_buckets *buckets, const struct pp_batch *batch,    \
                                struct pp_bucket_range range, size_t *slots, uint32_t *positions)  \
    {                                                                                              \
        return locate(form_##name, *buckets, *batch, range, slots, positions);                     \
    }                                                                                              \
    static void *cell_##name(const struct pp_buckets *buckets, size_t slot)                        \
    {                                                                                              \
        return cell_of(form_##name, buckets, slot);                                                \
    }                                                                                              \
    static size_t list_##name(const struct pp_buckets *buckets, size_t first, size_t count,        \
                              const struct pp_batch *to)                                           \
    {                                                                                              \
        return list(form_##name, *buckets, first, count, *to);                                     \
    }                                                                                              \
    static const struct pp_table_probes name = {PP_LINE_BYTES / ((key_bytes) + (value_bytes)),     \
                                                change_##name,                                     \
                                                find_##name,                                       \
                                                stage_##name,                                      \
                                                condense_##name,                                   \
                                                locate_##name,                                     \
                                                cell_##name,                                       \
                                                list_##name};

INSTANCE(probes_4_0, 4, 0)
INSTANCE(probes_4_4, 4, 4)
INSTANCE(probes_4_8, 4, 8)
INSTANCE(probes_8_0, 8, 0)
INSTANCE(probes_8_4, 8, 4)
INSTANCE(probes_8_8, 8, 8)

const struct pp_table_probes *pp_table_probes_for(size_t key_bytes, size_t value_bytes)
{
    static const struct pp_table_probes *const by_width[2][3] = {
        {&probes_4_0, &probes_4_4, &probes_4_8}, {&probes_8_0, &probes_8_4, &probes_8_8}};
    return by_width[key_bytes / 8][value_bytes / 4];
}
