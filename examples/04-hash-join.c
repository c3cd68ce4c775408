/* A hash join with group-by: which parts does a factory need most of, to fill its orders?
 *
 *     SELECT part, SUM(quantity) AS needed FROM orders JOIN bill USING (product)
 *     GROUP BY part ORDER BY needed DESC, part LIMIT 10
 *
 * A multimap joins, a map sums, and two sorts rank. The result is the same on the GPU and the CPU.
 *
 *     cc 04-hash-join.c $(pkg-config --cflags --libs parprim)
 *
 * What the host touches is in unified memory. The joined rows never leave the device. */
#define PROGRAM "hash-join"
#include "example.h"

enum { PARTS_PER_PRODUCT = 4, MOST_QUANTITY = 100, RANKS = 10 };

static const char usage[] =
    "Usage: hash-join [ORDERS [PRODUCTS]]\n"
    "Joins ORDERS random orders (default 1000000) for PRODUCTS products (default\n"
    "10000) with a bill of materials, which lists 4 parts for a product on average.\n"
    "Prints the 10 parts of which most are needed.\n";

struct bill {
    size_t count;
    uint32_t *products, *parts;
};

/* So many of each item: of products in the orders, and later of parts. */
struct demand {
    size_t count;
    uint32_t *items;
    uint64_t *quantities;
};

static struct demand create_demand(parprim_context *context, size_t count, parprim_memory kind)
{
    return (struct demand){count, allocate(context, count * sizeof(uint32_t), kind),
                           allocate(context, count * sizeof(uint64_t), kind)};
}

/* The query. Its calls all go on one stream, which orders them, and a plan or table may be
 * destroyed while its work is still under way. */

static struct demand join(parprim_context *context, struct demand orders, struct bill bill)
{
    parprim_table *parts_of;
    check(
        parprim_table_create_multimap(context, &parts_of, PARPRIM_U32, PARPRIM_U32, bill.count, 0));
    check(parprim_table_insert(parts_of, bill.products, bill.parts, bill.count, NULL));

    /* An order may match any number of rows, so count them before making room. */
    uint64_t *matches = allocate(context, sizeof *matches, PARPRIM_MEMORY_PINNED);
    check(parprim_table_count_matches(parts_of, NULL, matches, orders.items, orders.count, NULL));
    check(parprim_synchronize(context, NULL));
    struct demand rows = create_demand(context, *matches, PARPRIM_MEMORY_DEVICE);
    uint32_t *order_of = allocate(context, rows.count * sizeof *order_of, PARPRIM_MEMORY_DEVICE);
    check(parprim_table_matches(parts_of, order_of, rows.items, NULL, orders.items, orders.count,
                                rows.count, NULL));

    /* A match names its order, so a gather brings any other column along. */
    parprim_plan *gather;
    check(parprim_plan_gather(context, &gather, sizeof(uint64_t), rows.count, 0));
    check(parprim_gather(gather, rows.quantities, orders.quantities, order_of, rows.count,
                         orders.count, NULL));

    check(parprim_plan_destroy(gather));
    check(parprim_free(context, order_of));
    check(parprim_table_destroy(parts_of));
    return rows;
}

static struct demand sum_by_item(parprim_context *context, struct demand rows, size_t most_items)
{
    parprim_table *sums;
    size_t count;
    check(parprim_table_create(context, &sums, PARPRIM_U32, PARPRIM_U64, most_items, 0));
    check(
        parprim_table_accumulate(sums, PARPRIM_SUM, rows.items, rows.quantities, rows.count, NULL));
    check(parprim_table_size(sums, &count, NULL));

    struct demand groups = create_demand(context, count, PARPRIM_MEMORY_UNIFIED);
    check(parprim_table_entries(sums, groups.items, groups.quantities, NULL, count, NULL));
    check(parprim_table_destroy(sums));
    return groups;
}

/* Entries come in no fixed order. Sorts are stable, so the first one settles the second's ties. */
static void rank(parprim_context *context, struct demand groups)
{
    parprim_plan *by_item, *by_quantity;
    check(parprim_plan_sort(context, &by_item, PARPRIM_U32, sizeof(uint64_t), groups.count, 0));
    check(parprim_plan_sort(context, &by_quantity, PARPRIM_U64, sizeof(uint32_t), groups.count,
                            PARPRIM_DESCENDING));
    check(parprim_sort(by_item, groups.items, groups.quantities, groups.items, groups.quantities,
                       groups.count, NULL));
    check(parprim_sort(by_quantity, groups.quantities, groups.items, groups.quantities,
                       groups.items, groups.count, NULL));
    check(parprim_plan_destroy(by_quantity));
    check(parprim_plan_destroy(by_item));
}

/* The data */

/* There are as many parts as products. Some products get no row, and some a part twice. */
static struct bill random_bill(parprim_context *context, size_t products, uint32_t *seed)
{
    size_t count = PARTS_PER_PRODUCT * products;
    struct bill bill = {count, allocate(context, count * sizeof(uint32_t), PARPRIM_MEMORY_UNIFIED),
                        allocate(context, count * sizeof(uint32_t), PARPRIM_MEMORY_UNIFIED)};
    for (size_t i = 0; i < count; i++) {
        bill.products[i] = (uint32_t)(next_random(seed) % products);
        bill.parts[i] = (uint32_t)(next_random(seed) % products);
    }
    return bill;
}

static struct demand random_orders(parprim_context *context, size_t count, size_t products,
                                   uint32_t *seed)
{
    struct demand orders = create_demand(context, count, PARPRIM_MEMORY_UNIFIED);
    for (size_t i = 0; i < count; i++) {
        orders.items[i] = (uint32_t)(next_random(seed) % products);
        orders.quantities[i] = 1 + next_random(seed) % MOST_QUANTITY;
    }
    return orders;
}

static void print_result(size_t matches, struct demand groups)
{
    uint64_t total = 0;
    for (size_t i = 0; i < groups.count; i++)
        total += groups.quantities[i];
    printf("matches  %zu\nparts    %zu\nneeded   %" PRIu64 "\n", matches, groups.count, total);
    if (groups.count > 0)
        puts("\nrank      part        needed");
    for (size_t i = 0; i < groups.count && i < RANKS; i++)
        printf("%4zu %9" PRIu32 " %13" PRIu64 "\n", i + 1, groups.items[i], groups.quantities[i]);
}

int main(int argc, char **argv)
{
    check_usage(argc, argv, 2, usage);
    size_t count = argc > 1 ? parse_number("ORDERS", argv[1], 0, 100000000) : 1000000;
    size_t products = argc > 2 ? parse_number("PRODUCTS", argv[2], 1, 10000000) : 10000;

    parprim_context *context;
    check(parprim_context_create(&context, PARPRIM_DEVICE_AUTO));
    uint32_t seed = 2025;
    struct bill bill = random_bill(context, products, &seed);
    struct demand orders = random_orders(context, count, products, &seed);

    struct demand rows = join(context, orders, bill);
    struct demand groups = sum_by_item(context, rows, products);
    rank(context, groups);
    check(parprim_synchronize(context, NULL));

    print_result(rows.count, groups);
    check(parprim_context_destroy(context));
    return finish_output();
}
