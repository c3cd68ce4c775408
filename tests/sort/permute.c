/* Gather and scatter, alone and after an argsort. */
#include "tests/sort/pairs.h"

#include <inttypes.h>

static const size_t widths[] = {4, 1, 16, 3, 100, 8, 2, 12, 17, 32, 5000};

enum pattern { SHUFFLED, REPEATED, WRONG, BACKWARD, PATTERNS };

struct permute {
    struct array out, in, indices;
    parprim_plan *plan;
    bool scatters;
    size_t item_bytes;
    unsigned flags;
    uint64_t seed;
};

/* Bit 0 of `variant` chooses scatter, bit 1 wide indices, and bit 2 a scatter's distinct ones. */
static void plan(struct permute *permute, size_t variant, size_t item_bytes, size_t max_count)
{
    permute->scatters = variant & 1;
    permute->flags = variant & 2 ? PARPRIM_INDEX_64 : 0;
    if (permute->scatters && variant & 4)
        permute->flags |= PARPRIM_DISTINCT_INDICES;
    permute->item_bytes = item_bytes;
    PLAN(&permute->plan, (permute->scatters ? parprim_plan_scatter : parprim_plan_gather),
         item_bytes, max_count, permute->flags);
}

static void call(const struct permute *permute, void *out, const void *in, const void *indices,
                 size_t count, size_t range)
{
    MUST((permute->scatters ? parprim_scatter : parprim_gather)(permute->plan, out, in, indices,
                                                                count, range, case_stream()));
}

/* Some would be in range if they lost their upper bits, or when multiplied by the item's size. */
static uint64_t wrong_index(const struct array *indices, size_t range, uint64_t *random)
{
    const size_t bits = 8 * indices->item_bytes;
    const uint64_t wrong[] = {range, range + 1, UINT64_MAX, (uint64_t)1 << (bits - 1),
                              (uint64_t)1 << (bits == 64 ? 32 : 30)};
    return wrong[random_below(random, LENGTH(wrong))];
}

/* Only REPEATED repeats an index that is in range. Without it, a count above `range` overshoots. */
static void fill_indices(struct array *indices, enum pattern pattern, size_t range, uint64_t random)
{
    const size_t bytes = indices->item_bytes;
    const size_t count = indices->count;
    const size_t step = count && range > count ? range / count : 1;
    for (size_t i = 0; i < count; i++) {
        const size_t other = pattern == BACKWARD ? i : random_below(&random, i + 1);
        const size_t index = (count - 1 - i) * step;
        set_item(indices->items, bytes, i, get_item(indices->items, bytes, other));
        set_item(indices->items, bytes, other,
                 pattern == REPEATED ? random_below(&random, range / 3 + 1) * 3 : index);
    }
    for (size_t i = 0; pattern == WRONG && i < count; i += 1 + random_below(&random, 4))
        set_item(indices->items, bytes, i, wrong_index(indices, range, &random));
}

/* An item may come from any of its sources, and so may each byte if the indices were said to be
 * distinct. So the expectation follows what was written. */
static void predict(struct permute *permute, size_t live, size_t range)
{
    const size_t bytes = permute->item_bytes;
    const unsigned char *got = FETCH(&permute->out);
    const size_t piece = permute->flags & PARPRIM_DISTINCT_INDICES ? 1 : bytes;
    memset(permute->out.items, POISON, permute->out.count * bytes);
    for (size_t i = 0; i < live; i++) {
        const size_t index = get_item(permute->indices.items, permute->indices.item_bytes, i);
        if (index < range)
            copy_item(permute->out.items, permute->scatters ? index : i, permute->in.items,
                      permute->scatters ? i : index, bytes);
    }
    for (size_t i = 0; permute->scatters && i < live; i++) {
        const size_t index = get_item(permute->indices.items, permute->indices.item_bytes, i);
        for (size_t at = 0; index < range && at < bytes; at += piece)
            if (memcmp(got + index * bytes + at, permute->in.items + i * bytes + at, piece) == 0)
                memcpy(permute->out.items + index * bytes + at, got + index * bytes + at, piece);
    }
}

/* `range` is the size of the indexed array. Only the first `live` indices should be used. */
static void check_first(struct permute *permute, enum pattern pattern, size_t count, size_t range,
                        size_t live)
{
    static const size_t shifts[] = {0, 0, 0, 1, 2, 4, 8, 7};
    const size_t bytes = permute->item_bytes;
    const uint64_t chance = scramble(++permute->seed);
    const size_t out_shift = chance % 2 ? shifts[chance / 2 % 8] : 0;
    const size_t in_shift = chance % 2 ? shifts[chance / 16 % 8] : 0;
    tap_label("%s of %zu-byte items, flags 0x%x, pattern %d, %zu of %zu indices into %zu, shifts "
              "%zu to %zu, seed %" PRIu64,
              permute->scatters ? "scatter" : "gather", bytes, permute->flags, (int)pattern, live,
              count, range, in_shift, out_shift, permute->seed);
    array_resize(&permute->out, bytes, permute->scatters ? range : count);
    array_resize(&permute->in, bytes, permute->scatters ? count : range);
    array_resize(&permute->indices, index_bytes(permute->flags), count);
    fill_values(bytes, permute->in.items, permute->in.count);
    fill_indices(&permute->indices, pattern, range, permute->seed);

    call(permute, array_poison(&permute->out, out_shift), array_send(&permute->in, in_shift),
         array_send(&permute->indices, permute->indices.item_bytes * (chance / 128 % 2)), count,
         range);
    predict(permute, live, range);
    EXPECT_HOST_COPY(&permute->out);
    EXPECT_HOST_COPY(&permute->in);
    EXPECT_HOST_COPY(&permute->indices);
}

static void check_new(struct permute *permute, enum pattern pattern, size_t count, size_t range)
{
    check_first(permute, pattern, count, range, count);
}

TEST("every width, with repeated and wrong indices", ON_BOTH)
{
    static const size_t variants[] = {0, 1, 2, 3, 5, 7};
    struct permute permute = {0};
    for (size_t i = 0; i < LENGTH(variants) * scaled(LENGTH(widths), 5); i++) {
        const size_t bytes = widths[i / LENGTH(variants)];
        const size_t count = bytes > 100 ? 37 : scaled(5003, 1201);
        plan(&permute, variants[i % LENGTH(variants)], bytes, count);
        for (size_t j = 0; j < scaled(3, 1) * PATTERNS; j++) {
            const size_t ranges[] = {count, 2 * count + 1, count / 2};
            check_new(&permute, (enum pattern)(j % PATTERNS), count, ranges[j % LENGTH(ranges)]);
        }
    }
}

TEST("empty, long and power-of-two sizes", ON_BOTH)
{
    const size_t most = scaled(300007, 20011);
    struct permute permute = {0};
    for (size_t i = 0; i < scaled(6, 2); i++) {
        plan(&permute, i % 4, widths[i / 2], most);
        check_new(&permute, SHUFFLED, 0, 0);
        check_new(&permute, SHUFFLED, 0, 50);
        check_new(&permute, SHUFFLED, 50, 0);
        check_new(&permute, REPEATED, 3000, 1);
        check_new(&permute, i % 4 ? WRONG : SHUFFLED, most, most);
        for (size_t power = 2; power <= 8192; power *= scaled(2, 32))
            for (size_t count = power - 1; count <= power + 1; count++)
                check_new(&permute, SHUFFLED, count, count);
    }
}

/* Threads race for one target, for a few, and for more than a GPU has locks. Each runs twice, so
 * that most widths meet both aligned and misaligned arrays. */
TEST("repeated indices leave items whole", ON_BOTH)
{
    static const size_t racing_widths[] = {24, 3, 8, 1001, 2, 4, 12, 16, 32, 100, 70001};
    struct permute permute = {0};
    for (size_t i = 0; i < scaled(LENGTH(racing_widths), 4); i++) {
        const size_t bytes = racing_widths[i];
        const size_t count = sized(backend, 32 * MIB, 4 * MIB, 2 * MIB) / (bytes + 16);
        const size_t ranges[] = {1, 7, count / 50 + 1, count};
        plan(&permute, i % 2 ? 3 : 1, bytes, count);
        for (size_t j = 0; j < scaled(2, 1) * LENGTH(ranges); j++)
            check_new(&permute, REPEATED, count, ranges[j % LENGTH(ranges)]);
        check_new(&permute, WRONG, count, count);
    }
}

TEST("count source", ON_BOTH)
{
    enum { COUNT = 3001 };
    static const uint64_t sources[] = {0, 1, 777, COUNT - 1, ((uint64_t)1 << 32) + 1};
    struct permute permute = {0};
    for (size_t i = 0; i < scaled(4, 2) * LENGTH(sources); i++) {
        const uint64_t source = sources[i % LENGTH(sources)];
        plan(&permute, i, widths[i % 9], COUNT);
        set_count_source(permute.plan, source);
        check_first(&permute, SHUFFLED, COUNT, COUNT, lesser(source, COUNT));
    }
}

TEST("gather applies an argsort, and scatter undoes it", ON_BOTH)
{
    const size_t count = scaled(20011, 10007);
    struct pairs pairs = {.primitive = &plain_sort};
    struct permute permute = {0};
    for (size_t i = 0; i < scaled(KEY_TYPE_COUNT, 2); i++) {
        const size_t wide = i % 2;
        const size_t bytes = widths[i % 10];
        struct kind kind = matrix_kind(i + 4, PARPRIM_DESCENDING);
        kind.value_bytes = wide ? 8 : 4;
        pairs_plan(&pairs, with_flags(kind, PARPRIM_INDICES), array_of(count));
        pairs_fill(&pairs, i % 3 ? FEW_DISTINCT : SPECIALS, pairs.limits);
        pairs_check(&pairs, (struct layout){.no_keys_out = true});
        const void *indices = pairs.values.out.data;

        fill_values(bytes, array_resize(&permute.in, bytes, count), count);
        reference_sort(pairs.order.key, bytes, kind.flags, pairs.keys.out.items,
                       array_resize(&permute.out, bytes, count), pairs.keys.in.items,
                       permute.in.items, count);
        void *sorted = array_poison(&permute.out, 0);
        plan(&permute, 2 * wide, bytes, count);
        call(&permute, sorted, array_send(&permute.in, 0), indices, count, count);
        EXPECT_HOST_COPY(&permute.out);

        plan(&permute, 2 * wide + 1, bytes, count);
        call(&permute, array_poison(&permute.in, 0), sorted, indices, count, count);
        EXPECT_HOST_COPY(&permute.in);
    }
}
