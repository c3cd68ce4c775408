/* The results of list ranking. */
#include "tests/list/reference.h"
#include "tests/support/rig.h"

enum { LONG_LIST = 70001 }; /* long enough that both back ends cut it into sublists */

struct list_trial {
    parprim_plan *plan;
    size_t bytes;
    struct array in, out;
    uint32_t *order;
    void *next, *ranks;
};

static struct list_trial make_trial(size_t most, size_t bytes)
{
    struct list_trial trial = {
        .bytes = bytes,
        .order = case_alloc(most * sizeof(uint32_t)),
        .next = case_alloc(most * bytes),
        .ranks = case_alloc(most * bytes),
    };
    PLAN(&trial.plan, parprim_plan_list_rank, most,
         PARPRIM_EXTERNAL_WORKSPACE | (bytes == 8 ? PARPRIM_INDEX_64 : 0));
    lend_workspace(trial.plan, most);
    return trial;
}

static void rank_links(struct list_trial *trial, size_t head, size_t count, bool is_list)
{
    const void *next =
        array_put(&trial->in, trial->next, count * trial->bytes, count % 2 * trial->bytes);
    void *ranks = array_put(&trial->out, NULL, count * trial->bytes, count % 3 * trial->bytes);
    void *stream = case_stream();
    if (is_list)
        MUST(parprim_list_rank(trial->plan, ranks, next, head, count, stream));
    else
        DATA_FAULT(case_backend(), parprim_list_rank(trial->plan, ranks, next, head, count, stream),
                   "next");
    EXPECT_UNTOUCHED(&trial->in, trial->next);
    check_borrowed(trial->plan);
}

static void check_order(struct list_trial *trial, size_t count)
{
    link_list(trial->next, trial->ranks, trial->bytes, trial->order, count);
    rank_links(trial, trial->order[0], count, true);
    EXPECT_ITEMS(&trial->out, trial->ranks, trial->bytes, count, NULL);
}

/* The trial's list, but for the link of the node of one rank. */
static void check_link(struct list_trial *trial, size_t count, size_t rank, uint64_t wrong_link)
{
    const uint64_t link = get_item(trial->next, trial->bytes, trial->order[rank]);
    set_item(trial->next, trial->bytes, trial->order[rank], wrong_link);
    rank_links(trial, trial->order[0], count, false);
    set_item(trial->next, trial->bytes, trial->order[rank], link);
}

TEST("example", ON_BOTH)
{
    static const int32_t next[] = {-1, 2, 0};
    static const uint32_t ranks[] = {2, 0, 1};
    struct list_trial trial = make_trial(LENGTH(next), sizeof *next);
    memcpy(trial.next, next, sizeof next);
    rank_links(&trial, 1, LENGTH(next), true);
    EXPECT_ITEMS(&trial.out, ranks, sizeof *ranks, LENGTH(ranks), NULL);
}

TEST("shapes and counts", ON_BOTH)
{
    const size_t most = sized(backend, 5 * MIB, 300 * KIB, LONG_LIST);
    const size_t counts[] = {0, 1, 2, 8, 9, 33, 512, 513, most, 32768, 32769, 65536, 65537, 262145};
    for (size_t bytes = 4; bytes <= 8; bytes += 4) {
        struct list_trial trial = make_trial(most, bytes);
        for (enum list_shape shape = 0; shape < LIST_SHAPES; shape++)
            for (size_t i = 0; i < scaled(LENGTH(counts), 9); i++) {
                tap_label("%zu-byte links, shape %u, count %zu, seed %zu", bytes, shape, counts[i],
                          i);
                fill_list_order(trial.order, counts[i], shape, i);
                check_order(&trial, counts[i]);
            }
        drop_plan(&trial.plan);
    }
}

/* The GPU's choice of splitters, as in kernels/list/cells.h. */
static bool is_splitter(uint32_t node)
{
    const uint32_t spread = node / 32 * 0x9E3779B1U;
    return node % 32 == (spread ^ spread >> 15) * 0x85EBCA6BU >> 27;
}

/* All splitters come first, so the last one's walk gives up. */
TEST("one long sublist", ON_BOTH)
{
    const size_t count = scaled(MIB, LONG_LIST);
    struct list_trial trial = make_trial(count, 4);
    for (uint32_t node = 0, first = 0, last = (uint32_t)count; node < count; node++)
        trial.order[is_splitter(node) ? first++ : --last] = node;
    check_order(&trial, count);
    check_link(&trial, count, count - 1, trial.order[count - 2]);
    check_link(&trial, count, count - 2, UINT64_MAX);
}

enum damage { RING, LASSO, TWO_LISTS, SELF_LINKS, ONE_TARGET, RANDOM_LINKS, WILD_LINKS, DAMAGES };

static uint64_t damaged_link(const struct list_trial *trial, enum damage damage, size_t rank,
                             size_t count)
{
    const uint64_t link = get_item(trial->next, trial->bytes, trial->order[rank]);
    const uint64_t bits = scramble(rank + 1);
    switch (damage) {
    case RING:
    case LASSO:
        return rank == count - 1 ? trial->order[damage == RING ? 0 : count / 2] : link;
    case TWO_LISTS:
        return rank == count / 2 ? UINT64_MAX : link;
    case SELF_LINKS:
        return trial->order[rank];
    case ONE_TARGET:
        return count / 2;
    case RANDOM_LINKS:
        return bits % (count + 2);
    default:
        return bits % 4 ? link : bits >> (bits >> 58);
    }
}

/* After the fault the guards must hold and the next call must be right. */
TEST("wrong links", ON_BOTH)
{
    const size_t counts[] = {100, scaled(200001, LONG_LIST)};
    for (enum damage damage = 0; damage < DAMAGES; damage++)
        for (size_t i = 0; i < LENGTH(counts); i++) {
            const size_t count = counts[i];
            tap_label("damage %u, count %zu", damage, count);
            struct list_trial trial = make_trial(count, damage % 2 ? 4 : 8);
            fill_list_order(trial.order, count, damage % 3 ? SHUFFLED_LIST : LIST_OF_RUNS, damage);
            link_list(trial.next, trial.ranks, trial.bytes, trial.order, count);
            for (size_t rank = 0; rank < count; rank++)
                set_item(trial.next, trial.bytes, trial.order[rank],
                         damaged_link(&trial, damage, rank, count));
            rank_links(&trial, trial.order[0], count, false);
            EXPECT_GUARDS(&trial.out);
            check_order(&trial, count);
            drop_plan(&trial.plan);
        }
}

static void check_links_of(struct list_trial *trial, size_t count, size_t rank)
{
    check_link(trial, count, rank, trial->order[rank]);
    check_link(trial, count, rank, trial->order[0]);
    check_link(trial, count, rank, count);
    if (rank + 1 < count) {
        check_link(trial, count, rank, rank + 2 < count ? trial->order[rank + 2] : UINT64_MAX);
        rank_links(trial, trial->order[rank + 1], count, false);
    }
}

TEST("one wrong link, or the wrong head", ON_BOTH)
{
    const size_t counts[] = {1, 2, 100, LONG_LIST};
    for (enum list_shape shape = 0; shape < scaled(LIST_SHAPES, 2); shape++) {
        struct list_trial trial = make_trial(LONG_LIST, shape % 2 ? 8 : 4);
        for (size_t i = 0; i < LENGTH(counts); i++) {
            const size_t count = counts[i];
            const size_t ranks[] = {0, count / 2, count - 2, count - 1};
            fill_list_order(trial.order, count, shape, i);
            check_order(&trial, count);
            for (size_t j = 0; j < LENGTH(ranks); j++) {
                tap_label("shape %u, count %zu, rank %zu", shape, count, ranks[j] % count);
                check_links_of(&trial, count, ranks[j] % count);
            }
        }
        drop_plan(&trial.plan);
    }
}

/* Skips each node of a window in turn. If that is a splitter, its walk and the one from the head
 * meet, and their lengths still add up to the count. */
TEST("two nodes with one successor", ON_BOTH)
{
    struct list_trial trial = make_trial(LONG_LIST, 4);
    fill_list_order(trial.order, LONG_LIST, REVERSED_LIST, 0);
    check_order(&trial, LONG_LIST);
    for (size_t node = 4096; node < 4096 + scaled(1024, 32); node++) {
        tap_label("node %zu", node);
        check_link(&trial, LONG_LIST, LONG_LIST - 2 - node, node - 1);
    }
}
