/* The results of list ranking. */
#include "tests/coding/cases.h"
#include "tests/list/reference.h"
#include "tests/support/random.h"
#include "tests/support/refusal.h"

enum { LONG_LIST = 70001 }; /* long enough that both back ends cut it into sublists */

struct rig {
    const struct backend *backend;
    parprim_plan *plan;
    size_t bytes;
    struct array in, out;
    struct buffer workspace;
    uint32_t *order;
    void *next, *ranks;
};

static struct rig rig_create(const struct backend *backend, size_t most, size_t bytes)
{
    struct rig rig = {
        .backend = backend,
        .bytes = bytes,
        .in = array_create(backend, most * bytes),
        .out = array_create(backend, most * bytes),
        .workspace = buffer_create(backend, "the workspace"),
        .order = case_alloc(most * sizeof(uint32_t)),
        .next = case_alloc(most * bytes),
        .ranks = case_alloc(most * bytes),
    };
    MUST(parprim_plan_list_rank(backend->context, &rig.plan, most,
                                PARPRIM_EXTERNAL_WORKSPACE | (bytes == 8 ? PARPRIM_INDEX_64 : 0)));
    buffer_lend(&rig.workspace, rig.plan, most);
    return rig;
}

static void rank_links(struct rig *rig, size_t head, size_t count, bool is_list)
{
    const void *next = array_put(&rig->in, rig->next, count * rig->bytes, count % 2 * rig->bytes);
    void *ranks = array_put(&rig->out, NULL, count * rig->bytes, count % 3 * rig->bytes);
    void *stream = rig->backend->stream;
    if (is_list)
        MUST(parprim_list_rank(rig->plan, ranks, next, head, count, stream));
    else
        DATA_FAULT(rig->backend, parprim_list_rank(rig->plan, ranks, next, head, count, stream),
                   "next");
    array_expect_untouched(&rig->in, "next", rig->next);
    buffer_check_guards(&rig->workspace);
}

static void check_order(struct rig *rig, size_t count)
{
    link_list(rig->next, rig->ranks, rig->bytes, rig->order, count);
    rank_links(rig, rig->order[0], count, true);
    array_expect(&rig->out, "ranks_out", rig->ranks, rig->bytes, count, NULL);
}

/* The rig's list, but for the link of the node of one rank. */
static void check_link(struct rig *rig, size_t count, size_t rank, uint64_t wrong_link)
{
    const uint64_t link = get_item(rig->next, rig->bytes, rig->order[rank]);
    set_item(rig->next, rig->bytes, rig->order[rank], wrong_link);
    rank_links(rig, rig->order[0], count, false);
    set_item(rig->next, rig->bytes, rig->order[rank], link);
}

void test_list_example(const struct backend *backend)
{
    static const int32_t next[] = {-1, 2, 0};
    static const uint32_t ranks[] = {2, 0, 1};
    struct rig rig = rig_create(backend, LENGTH(next), sizeof *next);
    memcpy(rig.next, next, sizeof next);
    rank_links(&rig, 1, LENGTH(next), true);
    array_expect(&rig.out, "ranks_out", ranks, sizeof *ranks, LENGTH(ranks), NULL);
    MUST(parprim_plan_destroy(rig.plan));
}

void test_list_shapes(const struct backend *backend)
{
    const size_t most = sized(backend, 5 * MIB, 300 * KIB, LONG_LIST);
    const size_t counts[] = {0, 1, 2, 8, 9, 33, 512, 513, most, 32768, 32769, 65536, 65537, 262145};
    for (size_t bytes = 4; bytes <= 8; bytes += 4) {
        struct rig rig = rig_create(backend, most, bytes);
        for (enum list_shape shape = 0; shape < LIST_SHAPES; shape++)
            for (size_t i = 0; i < scaled(LENGTH(counts), 9); i++) {
                tap_label("%zu-byte links, shape %u, count %zu, seed %zu", bytes, shape, counts[i],
                          i);
                fill_list_order(rig.order, counts[i], shape, i);
                check_order(&rig, counts[i]);
            }
        MUST(parprim_plan_destroy(rig.plan));
    }
}

/* The GPU's choice of splitters, as in kernels/list/cells.h. */
static bool is_splitter(uint32_t node)
{
    const uint32_t spread = node / 32 * 0x9E3779B1U;
    return node % 32 == (spread ^ spread >> 15) * 0x85EBCA6BU >> 27;
}

/* All splitters come first, so the last one's walk gives up. */
void test_list_unlucky(const struct backend *backend)
{
    const size_t count = scaled(MIB, LONG_LIST);
    struct rig rig = rig_create(backend, count, 4);
    for (uint32_t node = 0, first = 0, last = (uint32_t)count; node < count; node++)
        rig.order[is_splitter(node) ? first++ : --last] = node;
    check_order(&rig, count);
    check_link(&rig, count, count - 1, rig.order[count - 2]);
    check_link(&rig, count, count - 2, UINT64_MAX);
    MUST(parprim_plan_destroy(rig.plan));
}

enum damage { RING, LASSO, TWO_LISTS, SELF_LINKS, ONE_TARGET, RANDOM_LINKS, WILD_LINKS, DAMAGES };

static uint64_t damaged_link(const struct rig *rig, enum damage damage, size_t rank, size_t count)
{
    const uint64_t link = get_item(rig->next, rig->bytes, rig->order[rank]);
    const uint64_t bits = scramble(rank + 1);
    switch (damage) {
    case RING:
    case LASSO:
        return rank == count - 1 ? rig->order[damage == RING ? 0 : count / 2] : link;
    case TWO_LISTS:
        return rank == count / 2 ? UINT64_MAX : link;
    case SELF_LINKS:
        return rig->order[rank];
    case ONE_TARGET:
        return count / 2;
    case RANDOM_LINKS:
        return bits % (count + 2);
    default:
        return bits % 4 ? link : bits >> (bits >> 58);
    }
}

/* After the fault the guards must hold and the next call must be right. */
void test_list_wrong_links(const struct backend *backend)
{
    const size_t counts[] = {100, scaled(200001, LONG_LIST)};
    for (enum damage damage = 0; damage < DAMAGES; damage++)
        for (size_t i = 0; i < LENGTH(counts); i++) {
            const size_t count = counts[i];
            tap_label("damage %u, count %zu", damage, count);
            struct rig rig = rig_create(backend, count, damage % 2 ? 4 : 8);
            fill_list_order(rig.order, count, damage % 3 ? SHUFFLED_LIST : LIST_OF_RUNS, damage);
            link_list(rig.next, rig.ranks, rig.bytes, rig.order, count);
            for (size_t rank = 0; rank < count; rank++)
                set_item(rig.next, rig.bytes, rig.order[rank],
                         damaged_link(&rig, damage, rank, count));
            rank_links(&rig, rig.order[0], count, false);
            array_get(&rig.out, "ranks_out");
            check_order(&rig, count);
            MUST(parprim_plan_destroy(rig.plan));
        }
}

static void check_links_of(struct rig *rig, size_t count, size_t rank)
{
    check_link(rig, count, rank, rig->order[rank]);
    check_link(rig, count, rank, rig->order[0]);
    check_link(rig, count, rank, count);
    if (rank + 1 < count) {
        check_link(rig, count, rank, rank + 2 < count ? rig->order[rank + 2] : UINT64_MAX);
        rank_links(rig, rig->order[rank + 1], count, false);
    }
}

void test_list_one_wrong_link(const struct backend *backend)
{
    const size_t counts[] = {1, 2, 100, LONG_LIST};
    for (enum list_shape shape = 0; shape < scaled(LIST_SHAPES, 2); shape++) {
        struct rig rig = rig_create(backend, LONG_LIST, shape % 2 ? 8 : 4);
        for (size_t i = 0; i < LENGTH(counts); i++) {
            const size_t count = counts[i];
            const size_t ranks[] = {0, count / 2, count - 2, count - 1};
            fill_list_order(rig.order, count, shape, i);
            check_order(&rig, count);
            for (size_t j = 0; j < LENGTH(ranks); j++) {
                tap_label("shape %u, count %zu, rank %zu", shape, count, ranks[j] % count);
                check_links_of(&rig, count, ranks[j] % count);
            }
        }
        MUST(parprim_plan_destroy(rig.plan));
    }
}

/* Skips each node of a window in turn. If that is a splitter, its walk and the one from the head
 * meet, and their lengths still add up to the count. */
void test_list_branches(const struct backend *backend)
{
    struct rig rig = rig_create(backend, LONG_LIST, 4);
    fill_list_order(rig.order, LONG_LIST, REVERSED_LIST, 0);
    check_order(&rig, LONG_LIST);
    for (size_t node = 4096; node < 4096 + scaled(1024, 32); node++) {
        tap_label("node %zu", node);
        check_link(&rig, LONG_LIST, LONG_LIST - 2 - node, node - 1);
    }
    MUST(parprim_plan_destroy(rig.plan));
}
