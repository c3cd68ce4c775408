// List ranking rows, beside parprim's CPU back end.
#include "bench/harness/race_host.cuh"
#include "bench/harness/random.cuh"

namespace bench::list_rows
{
namespace
{

enum class Order { shuffled, forward, backward };

// The head is node 0.
struct Link {
    uint32_t *next;
    Order order;
    int bits;

    __device__ uint32_t node(uint32_t rank) const
    {
        if (order == Order::shuffled)
            return shuffle(rank, bits) ^ shuffle(0, bits);
        return order == Order::forward ? rank : -rank & ((1U << bits) - 1);
    }

    __device__ void operator()(size_t rank) const
    {
        next[node(uint32_t(rank))] = (rank + 1) >> bits ? ~0U : node(uint32_t(rank) + 1);
    }
};

template <Order order>
Result run_list_rank(const Device &device, size_t count)
{
    const Buffer<uint32_t> next(count);
    for_each(device, count, Link{next.data(), order, __builtin_ctzll(count)});
    return race_host(device, parprim_plan_list_rank, count, next, next.bytes(),
                     [=](parprim_plan *plan, uint8_t *out, const uint8_t *in, void *stream) {
                         return parprim_list_rank(plan, out, in, 0, count, stream);
                     });
}

} // namespace

void add_to(Rows &rows)
{
    add_row(rows, "list-rank/shuffled", 20, run_list_rank<Order::shuffled>);
    add_row(rows, "list-rank/shuffled", 26, run_list_rank<Order::shuffled>);
    add_row(rows, "list-rank/forward", 26, run_list_rank<Order::forward>);
    add_row(rows, "list-rank/backward", 26, run_list_rank<Order::backward>);
}

} // namespace bench::list_rows
