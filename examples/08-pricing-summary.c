/* A database query in three calls: the pricing summary of TPC-H, its query 1, in integer cents.
 *
 *     SELECT flag, status, SUM(quantity), SUM(price * (1 - discount) * (1 + tax)), AVG(discount),
 *            COUNT(*)
 *     FROM lines WHERE ship_day <= LAST_DAY GROUP BY flag, status ORDER BY flag, status
 *
 * A formula filters the lines and derives their terms, a group-by sums those, and a sort orders the
 * groups. The result is the same on the GPU and the CPU.
 *
 *     cc 08-pricing-summary.c $(pkg-config --cflags --libs parprim) */
#define PROGRAM "pricing-summary"
#include "example.h"

enum { DAYS = 2500, TODAY = 1263, MOST_GROUPS = 16 };

/* The key of the lines that fail the filter. They form a group of their own, which sorts last. */
#define UNSHIPPED 0xffff

static const char usage[] =
    "Usage: pricing-summary [LINES [LAST_DAY]]\n"
    "Makes LINES random lines of orders (default 1000000), shipped on days 0 to 2499.\n"
    "Prints the totals of those shipped by LAST_DAY (default 2436), for each return\n"
    "flag and status.\n";

/* Prices are in cents, and rates in per cent. */
struct lines {
    size_t count;
    uint8_t *flag, *status;
    int32_t *quantity, *price, *discount, *tax, *ship_day;
};

struct summary {
    uint64_t groups;
    int64_t quantity[MOST_GROUPS], charge[MOST_GROUPS], discount[MOST_GROUPS];
    uint32_t size[MOST_GROUPS], order[MOST_GROUPS];
    uint16_t key[MOST_GROUPS];
};

/* The query */

/* clang-format off */
static const char formula[] = PARPRIM_FORMULA(
    void derive(size_t i, uint16_t *key, int64_t *charge, const uint8_t *flag,
                const uint8_t *status, const int32_t *price, const int32_t *discount,
                const int32_t *tax, const int32_t *ship_day, int32_t last_day)
    {
        key[i] = ship_day[i] <= last_day ? flag[i] << 8 | status[i] : UNSHIPPED;
        charge[i] = (int64_t)price[i] * (100 - discount[i]) * (100 + tax[i]);
    }
);
/* clang-format on */

static void derive(parprim_context *context, uint16_t *key, int64_t *charge, struct lines lines,
                   size_t last_day)
{
    const size_t n = lines.count;
    const parprim_argument arguments[] = {
        PARPRIM_ARRAY(key, n),         PARPRIM_ARRAY(charge, n),
        PARPRIM_ARRAY(lines.flag, n),  PARPRIM_ARRAY(lines.status, n),
        PARPRIM_ARRAY(lines.price, n), PARPRIM_ARRAY(lines.discount, n),
        PARPRIM_ARRAY(lines.tax, n),   PARPRIM_ARRAY(lines.ship_day, n),
        PARPRIM_SCALAR(last_day)};
    parprim_plan *plan;
    check(parprim_plan_map(context, &plan, formula, n, 0));
    check(parprim_map(plan, arguments, sizeof arguments / sizeof *arguments, n, NULL));
    check(parprim_plan_destroy(plan));
}

static void sum_by_key(parprim_context *context, struct summary *summary, const uint16_t *key,
                       const int64_t *charge, struct lines lines)
{
    const parprim_type key_type = PARPRIM_U16;
    const parprim_aggregate sums[] = {{PARPRIM_I64, PARPRIM_I32, PARPRIM_SUM},
                                      {PARPRIM_I64, PARPRIM_I64, PARPRIM_SUM},
                                      {PARPRIM_I64, PARPRIM_I32, PARPRIM_SUM}};
    const void *keys[] = {key}, *values[] = {lines.quantity, charge, lines.discount};
    void *keys_out[] = {summary->key};
    void *values_out[] = {summary->quantity, summary->charge, summary->discount};
    parprim_plan *plan;
    check(parprim_plan_group(context, &plan, &key_type, 1, sums, 3, lines.count, MOST_GROUPS, 0));
    check(parprim_group(plan, keys_out, values_out, summary->size, NULL, NULL, &summary->groups,
                        keys, values, lines.count, NULL));
    check(parprim_plan_destroy(plan));
}

/* Only the device need know how many groups there are. */
static void order_groups(parprim_context *context, struct summary *summary)
{
    parprim_plan *plan;
    check(parprim_plan_sort(context, &plan, PARPRIM_U16, sizeof *summary->order, MOST_GROUPS,
                            PARPRIM_INDICES));
    check(parprim_plan_set_count_source(plan, &summary->groups));
    check(parprim_sort(plan, NULL, summary->order, summary->key, NULL, MOST_GROUPS, NULL));
    check(parprim_plan_destroy(plan));
}

/* The data */

static struct lines random_lines(parprim_context *context, size_t count)
{
    uint8_t *bytes = allocate(context, 2 * count, PARPRIM_MEMORY_UNIFIED);
    int32_t *words = allocate(context, 5 * count * sizeof *words, PARPRIM_MEMORY_UNIFIED);
    struct lines lines = {count,
                          bytes,
                          bytes + count,
                          words,
                          words + count,
                          words + 2 * count,
                          words + 3 * count,
                          words + 4 * count};
    uint32_t seed = 2025;
    for (size_t i = 0; i < count; i++) {
        lines.quantity[i] = (int32_t)(1 + next_random(&seed) % 50);
        lines.price[i] = lines.quantity[i] * (int32_t)(90000 + next_random(&seed) % 120000);
        lines.discount[i] = (int32_t)(next_random(&seed) % 11);
        lines.tax[i] = (int32_t)(next_random(&seed) % 9);
        lines.ship_day[i] = (int32_t)(next_random(&seed) % DAYS);
        lines.flag[i] = lines.ship_day[i] + 15 > TODAY ? 'N' : i % 2 ? 'R' : 'A';
        lines.status[i] = lines.ship_day[i] > TODAY ? 'O' : 'F';
    }
    return lines;
}

static void print_summary(const struct summary *summary)
{
    puts("flag  status     quantity     charge in cents  mean discount      lines");
    for (size_t rank = 0; rank < summary->groups; rank++) {
        const uint32_t g = summary->order[rank];
        if (summary->key[g] != UNSHIPPED)
            printf("%4c %7c %12" PRId64 " %19" PRId64 " %13.4f%% %10" PRIu32 "\n",
                   summary->key[g] >> 8, summary->key[g] & 0xff, summary->quantity[g],
                   summary->charge[g] / 10000, (double)summary->discount[g] / summary->size[g],
                   summary->size[g]);
    }
}

int main(int argc, char **argv)
{
    check_usage(argc, argv, 2, usage);
    size_t count = argc > 1 ? parse_number("LINES", argv[1], 1, 100000000) : 1000000;
    size_t last_day = argc > 2 ? parse_number("LAST_DAY", argv[2], 0, DAYS) : 2436;

    parprim_context *context;
    check(parprim_context_create(&context, PARPRIM_DEVICE_AUTO));
    struct lines lines = random_lines(context, count);
    uint16_t *key = allocate(context, count * sizeof *key, PARPRIM_MEMORY_DEVICE);
    int64_t *charge = allocate(context, count * sizeof *charge, PARPRIM_MEMORY_DEVICE);
    struct summary *summary = allocate(context, sizeof *summary, PARPRIM_MEMORY_UNIFIED);

    derive(context, key, charge, lines, last_day);
    sum_by_key(context, summary, key, charge, lines);
    order_groups(context, summary);
    check(parprim_synchronize(context, NULL));

    print_summary(summary);
    check(parprim_context_destroy(context));
    return finish_output();
}
