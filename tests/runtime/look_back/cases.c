/* What no call of the library shows of its decoupled look-back: an operator that does not commute
 * or has state, values of 16 bytes, and the epoch's wrap after 2^30 launches. */
#include "tests/runtime/look_back/kernel.h"
#include "tests/support/own_cuda.h"
#include "tests/support/rig.h"

#include <string.h>

static struct pp_tile_states zeroed_states(uint32_t slots)
{
    const size_t bytes = (size_t)(2 + slots + slots / PP_SPAN_TILES) * PP_SLOT_BYTES;
    char *memory = NULL;
    MUST(parprim_alloc(case_context(), (void **)&memory, bytes, PARPRIM_MEMORY_DEVICE));
    device_copy(case_backend(), memory, case_alloc(bytes), bytes);
    return (struct pp_tile_states){(pp_u64 *)memory, memory + PP_SLOT_BYTES,
                                   memory + (size_t)(1 + slots) * PP_SLOT_BYTES, slots};
}

struct trial {
    struct pp_tile_states states;
    struct array maps, heads, prefixes;
    unsigned word_bytes;
    uint64_t seed;
};

static void set_map(const struct array *array, size_t index, const uint64_t map[2])
{
    for (size_t word = 0, bytes = array->item_bytes / 2; word < 2; word++)
        memcpy((char *)array_item(array, index) + word * bytes, &map[word], bytes);
}

/* One tile in `segment_tiles` is a head, or with 0 the scan is not segmented. */
static void check_scan(struct trial *trial, uint32_t tiles, uint32_t blocks, uint32_t segment_tiles)
{
    const size_t bytes = 2 * (size_t)trial->word_bytes;
    const uint64_t mask = UINT64_MAX >> (65 - 4 * bytes);
    uint8_t *heads = array_resize(&trial->heads, 1, tiles);
    array_resize(&trial->maps, bytes, tiles);
    array_resize(&trial->prefixes, bytes, tiles);
    uint64_t prefix[2] = {1, 0};
    for (uint32_t tile = 0; tile < tiles; tile++) {
        const uint64_t a = (random_next(&trial->seed) | 1) & mask;
        const uint64_t map[2] = {a, random_next(&trial->seed) & mask};
        heads[tile] = segment_tiles && random_below(&trial->seed, segment_tiles) == 0;
        set_map(&trial->maps, tile, map);
        set_map(&trial->prefixes, tile, prefix);
        prefix[0] = heads[tile] ? map[0] : prefix[0] * map[0] & mask;
        prefix[1] = heads[tile] ? map[1] : (prefix[1] * map[0] + map[1]) & mask;
    }

    tap_label("%u tiles of %zu bytes, a head in %u", tiles, bytes, segment_tiles);
    struct affine_scan scan = {array_poison(&trial->prefixes, 0),
                               array_send(&trial->maps, 0),
                               array_send(&trial->heads, 0),
                               trial->states,
                               mask,
                               tiles};
    void *arguments[] = {&scan};
    MUST_CUDA(cudaLaunchKernel(affine_scan_kernel(trial->word_bytes, segment_tiles > 0),
                               (dim3){blocks, 1, 1}, (dim3){32, 1, 1}, arguments, 0,
                               case_stream()));
    EXPECT_HOST_COPY(&trial->prefixes);
}

TEST("composes maps of 4, 8 and 16 bytes in order", ON_GPU)
{
    const uint32_t most = (uint32_t)scaled(200003, 1100);
    const uint32_t tiles[] = {most, 1, 2, 31, 32, 33, 1024, 1057, most};
    const uint32_t segment_tiles[] = {0, 1, 3, 40, 3000};
    struct trial trial = {zeroed_states(most), .seed = 1};
    for (trial.word_bytes = 2; trial.word_bytes <= 8; trial.word_bytes *= 2)
        for (size_t s = 0; s < LENGTH(segment_tiles); s++)
            for (size_t t = 0; t < LENGTH(tiles); t++)
                check_scan(&trial, tiles[t], s % 2 ? most : tiles[t], segment_tiles[s]);
}

TEST("forgets old descriptors before the epoch wraps", ON_GPU)
{
    enum { SLOTS = 100, USED = 2 };
    struct trial trial = {zeroed_states(SLOTS), .word_bytes = 8, .seed = 2};
    check_scan(&trial, SLOTS, SLOTS, 0);
    for (int launch = 0; launch < SLOTS; launch++)
        check_scan(&trial, USED, USED, 0);
    const size_t idle_bytes = (size_t)(SLOTS - USED + SLOTS / PP_SPAN_TILES) * PP_SLOT_BYTES;
    CHECK(device_holds(trial.states.tiles + (size_t)USED * PP_SLOT_BYTES, case_alloc(idle_bytes),
                       idle_bytes));

    for (unsigned bits = 30; bits <= 32; bits += 2) {
        const uint64_t last_epoch = (((uint64_t)1 << bits) - 1) << 32;
        device_copy(backend, trial.states.counter, &last_epoch, sizeof last_epoch);
        for (int launch = 0; launch < 3; launch++)
            check_scan(&trial, SLOTS, SLOTS, 0);
    }
}
