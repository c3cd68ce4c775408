// A whole job: TPC-H's query 3. It joins customers, orders and lines by hash tables, and gives the
// ten orders of one market segment with the greatest revenue that is still to be shipped.
#include "bench/map/tpc_h.cuh"

#include <cub/device/device_radix_sort.cuh>

namespace bench::query_3_rows
{
namespace
{

using tpc_h::customer_count;
using tpc_h::line_count;
using tpc_h::order_count;

constexpr int segment = 1, day = 1169, top = 10;

// What a query planner would allow for, on both sides. Too little would fail the check.
constexpr size_t most_customers = customer_count / 4, most_orders = order_count / 8,
                 most_lines = line_count / 8, most_groups = order_count / 64;

struct Tables {
    tpc_h::Customers customers;
    tpc_h::Orders orders;
    tpc_h::Lines lines;
};

// A rank is a revenue above the complement of a day. A label is an order's key above its priority.
struct Ranking {
    Buffer<uint64_t> ranks, labels;

    explicit Ranking(size_t count) : ranks(count), labels(count) {}
};

Owner<parprim_table> make_set(const Device &device, size_t capacity)
{
    parprim_table *table = nullptr;
    check(parprim_table_create_set(device.context(), &table, PARPRIM_U32, capacity, 0));
    return Owner<parprim_table>(table);
}

Owner<parprim_table> make_map(const Device &device, size_t capacity)
{
    parprim_table *table = nullptr;
    check(parprim_table_create(device.context(), &table, PARPRIM_U32, PARPRIM_U32, capacity, 0));
    return Owner<parprim_table>(table);
}

// Fifteen calls, none of which waits. Customers of other segments get the key 0, which no order
// has, and lines that have been shipped add nothing to the first order.
double time_parprim(const Device &device, const Tables &tables, const Ranking &best)
{
    const tpc_h::Customers &customers = tables.customers;
    const tpc_h::Orders &orders = tables.orders;
    const tpc_h::Lines &lines = tables.lines;
    const job::Formula choose_customers(
        device, customer_count,
        PARPRIM_FORMULA(
            void choose(size_t i, uint32_t * chosen, const uint32_t *key, const uint32_t *segments,
                        uint32_t segment) { chosen[i] = segments[i] == segment ? key[i] : 0; }));
    const job::Formula filter_orders(
        device, order_count,
        PARPRIM_FORMULA(void filter(size_t i, bool *keep, const int32_t *days, int32_t day) {
            keep[i] &= days[i] < day;
        }));
    const job::Formula price_lines(
        device, most_lines,
        PARPRIM_FORMULA(void price(size_t i, uint32_t * order, int64_t * revenue,
                                   const uint32_t *lines, const uint32_t *order_of,
                                   const int32_t *price, const int32_t *discount,
                                   const int32_t *days, int32_t day) {
            bool is_due = days[lines[i]] > day;
            uint32_t line = is_due ? lines[i] : 0;
            order[i] = is_due ? order_of[line] : 0;
            revenue[i] = is_due ? (int64_t)price[line] * (100 - discount[line]) : 0;
        }));
    const job::Formula rank_orders(
        device, most_groups,
        PARPRIM_FORMULA(void rank(size_t i, uint64_t * rank, uint64_t * label,
                                  const uint32_t *orders, const int64_t *revenue,
                                  const uint32_t *key, const int32_t *day,
                                  const uint32_t *priority) {
            rank[i] = revenue[i] << 16 | (uint16_t)~day[orders[i]];
            label[i] = (uint64_t)key[orders[i]] << 32 | priority[orders[i]];
        }));
    const parprim_type key_type = PARPRIM_U32;
    const parprim_aggregate sum = {PARPRIM_I64, PARPRIM_I64, PARPRIM_SUM};
    const auto chosen = make_set(device, most_customers), row_of = make_map(device, most_orders);
    const auto select = make_plan(device, parprim_plan_select, 0, line_count, PARPRIM_INDICES);
    const auto gather = make_plan(device, parprim_plan_gather, sizeof(uint32_t), most_orders, 0);
    const auto group =
        make_plan(device, parprim_plan_group, &key_type, 1, &sum, 1, most_lines, most_groups, 0);
    const auto top_k = make_plan(device, parprim_plan_top_k, PARPRIM_U64, sizeof(uint64_t), top,
                                 most_groups, 1, PARPRIM_DESCENDING);

    const Buffer<uint8_t> keep(line_count);
    const Buffer<uint32_t> found(line_count), rows(line_count), keys(most_lines),
        group_keys(most_groups);
    const Buffer<int64_t> revenues(most_lines), totals(most_groups);
    const Buffer<uint64_t> orders_kept(1), lines_kept(1), groups(1);
    const Ranking all(most_groups);
    check(parprim_plan_set_count_source(gather.get(), orders_kept.data()));
    price_lines.count_from(lines_kept);
    check(parprim_plan_set_count_source(group.get(), lines_kept.data()));
    rank_orders.count_from(groups);
    check(parprim_plan_set_count_source(top_k.get(), groups.data()));
    const void *const keys_in[] = {keys.data()}, *const values_in[] = {revenues.data()};
    void *const keys_out[] = {group_keys.data()}, *const values_out[] = {totals.data()};
    void *stream = device.stream();

    return measure(
        device, [&] { device.poison(best.ranks.data(), best.ranks.bytes()); },
        [&] {
            choose_customers(customer_count, keys, customers.key, customers.segment, segment);
            check(parprim_table_clear(chosen.get(), stream));
            check(parprim_table_insert(chosen.get(), keys.data(), nullptr, customer_count, stream));

            check(parprim_table_find(chosen.get(), nullptr, keep.data(), orders.customer_key.data(),
                                     order_count, stream));
            filter_orders(order_count, keep, orders.day, day);
            check(parprim_select(select.get(), rows.data(), orders_kept.data(), nullptr,
                                 keep.data(), order_count, stream));
            check(parprim_gather(gather.get(), keys.data(), orders.key.data(), rows.data(),
                                 most_orders, order_count, stream));
            check(parprim_table_clear(row_of.get(), stream));
            check(parprim_table_set_count_source(row_of.get(), orders_kept.data()));
            check(
                parprim_table_insert(row_of.get(), keys.data(), rows.data(), most_orders, stream));

            check(parprim_table_set_count_source(row_of.get(), nullptr));
            check(parprim_table_find(row_of.get(), found.data(), keep.data(),
                                     lines.order_key.data(), line_count, stream));
            check(parprim_select(select.get(), rows.data(), lines_kept.data(), nullptr, keep.data(),
                                 line_count, stream));
            price_lines(most_lines, keys, revenues, rows, found, lines.price, lines.discount,
                        lines.ship_day, day);

            check(parprim_group(group.get(), keys_out, values_out, nullptr, nullptr, nullptr,
                                groups.data(), keys_in, values_in, most_lines, stream));
            rank_orders(most_groups, all.ranks, all.labels, group_keys, totals, orders.key,
                        orders.day, orders.priority);
            check(parprim_top_k(top_k.get(), best.ranks.data(), best.labels.data(),
                                all.ranks.data(), all.labels.data(), top, most_groups, 1,
                                most_groups, stream));
        });
}

// The peer's table, with linear probing at the same load as ours. No key is 0.
struct KeyTable {
    uint32_t *keys;
    uint32_t slots;

    // The key's slot, or else the empty one that it would get.
    __device__ uint32_t probe(uint32_t key, bool inserts) const
    {
        for (uint32_t slot = __umulhi(mix(key), slots);; slot = slot + 1 < slots ? slot + 1 : 0) {
            const uint32_t seen = inserts ? atomicCAS(keys + slot, 0, key) : keys[slot];
            if (seen == key || seen == 0)
                return seen == key || inserts ? slot : slots;
        }
    }
};

// Each phase is one kernel, with its filter, probe and sum fused.
struct Peer {
    tpc_h::CustomerColumns customers;
    tpc_h::OrderColumns orders;
    tpc_h::LineColumns lines;
    KeyTable chosen_customers, chosen_orders;
    uint32_t *rows;               // by the slot of the order
    unsigned long long *revenues; // likewise
    uint32_t *groups;
    uint64_t *ranks, *labels;
};

struct ChooseCustomer : Peer {
    __device__ void operator()(size_t i) const
    {
        if (customers.segment[i] == segment)
            chosen_customers.probe(customers.key[i], true);
    }
};

struct ChooseOrder : Peer {
    __device__ void operator()(size_t i) const
    {
        if (orders.day[i] < day &&
            chosen_customers.probe(orders.customer_key[i], false) < chosen_customers.slots)
            rows[chosen_orders.probe(orders.key[i], true)] = i;
    }
};

struct AddLine : Peer {
    __device__ void operator()(size_t i) const
    {
        if (lines.ship_day[i] <= day)
            return;
        const uint32_t slot = chosen_orders.probe(lines.order_key[i], false);
        if (slot < chosen_orders.slots)
            atomicAdd(revenues + slot, int64_t{lines.price[i]} * (100 - lines.discount[i]));
    }
};

struct RankOrder : Peer {
    __device__ void operator()(size_t slot) const
    {
        if (revenues[slot] == 0)
            return;
        const uint32_t place = atomicAdd(groups, 1) % most_groups, row = rows[slot];
        ranks[place] = revenues[slot] << 16 | static_cast<uint16_t>(~orders.day[row]);
        labels[place] = uint64_t{orders.key[row]} << 32 | orders.priority[row];
    }
};

// `sorted` gets all groups.
double time_cub(const Device &device, const Tables &tables, const Ranking &sorted)
{
    constexpr uint32_t customer_slots = 2 * most_customers, order_slots = 2 * most_orders;
    const Buffer<uint32_t> customer_keys(customer_slots), order_keys(order_slots),
        rows(order_slots), groups(1);
    const Buffer<unsigned long long> revenues(order_slots);
    const Ranking all(most_groups);
    const Peer peer = {tables.customers.columns(),
                       tables.orders.columns(),
                       tables.lines.columns(),
                       {customer_keys.data(), customer_slots},
                       {order_keys.data(), order_slots},
                       rows.data(),
                       revenues.data(),
                       groups.data(),
                       all.ranks.data(),
                       all.labels.data()};
    const CubCall sort([&](void *workspace, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairsDescending(
            workspace, bytes, all.ranks.data(), sorted.ranks.data(), all.labels.data(),
            sorted.labels.data(), int{most_groups}, 0, 64, device.stream());
    });
    const auto clear = [&](const auto &...arrays) {
        (device.fill(arrays.data(), 0, arrays.bytes()), ...);
    };
    return measure(device, no_preparation, [&] {
        clear(customer_keys, order_keys, revenues, groups, all.ranks);
        for_each(device, customer_count, ChooseCustomer{peer});
        for_each(device, order_count, ChooseOrder{peer});
        for_each(device, line_count, AddLine{peer});
        for_each(device, order_slots, RankOrder{peer});
        sort();
    });
}

Result run(const Device &device)
{
    const Tables tables = {tpc_h::Customers(device), tpc_h::Orders(device), tpc_h::Lines(device)};
    const Ranking ours(top), theirs(most_groups);
    Result result;
    result.copy = job::time_copies(device, tables.orders.customer_key, tables.orders.day,
                                   tables.lines.order_key, tables.lines.ship_day);
    result.ours = time_parprim(device, tables, ours);
    result.peer = time_cub(device, tables, theirs);
    result.fault =
        verify(device, "ranks", top, Equal<uint64_t>{ours.ranks.data(), theirs.ranks.data()});
    if (result.fault.empty())
        result.fault = verify(device, "orders", top,
                              Equal<uint64_t>{ours.labels.data(), theirs.labels.data()});
    return result;
}

} // namespace

void add_to(Rows &rows)
{
    rows.push_back({"job/query-3/6e7", run});
}

} // namespace bench::query_3_rows
