// Tables with the sizes and distributions of TPC-H at scale factor 10, from our own random numbers.
// Money is in cents, rates in per cent, and dates in days from 1 January 1992.
#ifndef BENCH_MAP_TPC_H_CUH
#define BENCH_MAP_TPC_H_CUH

#include "bench/harness/each.cuh"
#include "bench/harness/random.cuh"
#include "bench/map/job.cuh"

namespace bench::tpc_h
{

constexpr size_t line_count = job::rows, order_count = line_count / 4,
                 customer_count = order_count / 10;

enum Sequence {
    ORDER_DAY,
    CUSTOMER,
    SEGMENT,
    SIZE,
    QUANTITY,
    PRICE,
    DISCOUNT,
    TAX,
    DELAY,
    TRANSIT,
    RETURN
};

__device__ inline int32_t uniform(size_t row, Sequence sequence, int32_t least, int32_t greatest)
{
    return least + static_cast<int32_t>(random_bits(row, sequence) % (greatest - least + 1));
}

// Only 8 of every 32 keys are in use.
__device__ inline uint32_t order_key(size_t order)
{
    return static_cast<uint32_t>(order / 8 * 32 + order % 8 + 1);
}

__device__ inline int32_t order_day(size_t order)
{
    return uniform(order, ORDER_DAY, 0, 2405);
}

struct LineColumns {
    uint32_t *order_key;
    int32_t *quantity, *price, *discount, *tax, *ship_day;
    uint8_t *flag, *status;

    // Each two orders share eight lines, so that an order has from 1 to 7.
    __device__ void operator()(size_t i) const
    {
        constexpr int32_t today = 1263;
        const size_t order =
            i / 8 * 2 + (static_cast<int32_t>(i % 8) >= uniform(i / 8, SIZE, 1, 7));
        order_key[i] = tpc_h::order_key(order);
        quantity[i] = uniform(i, QUANTITY, 1, 50);
        price[i] = quantity[i] * uniform(i, PRICE, 90'000, 210'000);
        discount[i] = uniform(i, DISCOUNT, 0, 10);
        tax[i] = uniform(i, TAX, 0, 8);
        ship_day[i] = order_day(order) + uniform(i, DELAY, 1, 121);
        const bool has_arrived = ship_day[i] + uniform(i, TRANSIT, 1, 30) <= today;
        flag[i] = !has_arrived ? 'N' : uniform(i, RETURN, 0, 1) ? 'R' : 'A';
        status[i] = ship_day[i] > today ? 'O' : 'F';
    }
};

struct Lines {
    Buffer<uint32_t> order_key{line_count};
    Buffer<int32_t> quantity{line_count}, price{line_count}, discount{line_count}, tax{line_count},
        ship_day{line_count};
    Buffer<uint8_t> flag{line_count}, status{line_count};

    explicit Lines(const Device &device)
    {
        for_each(device, line_count, columns());
    }

    LineColumns columns() const
    {
        return {order_key.data(), quantity.data(), price.data(), discount.data(),
                tax.data(),       ship_day.data(), flag.data(),  status.data()};
    }
};

struct OrderColumns {
    uint32_t *key, *customer_key, *priority;
    int32_t *day;

    // Every third customer has no orders.
    __device__ void operator()(size_t i) const
    {
        const uint32_t customer = uniform(i, CUSTOMER, 0, customer_count / 3 * 2 - 1);
        key[i] = order_key(i);
        customer_key[i] = customer / 2 * 3 + customer % 2 + 1;
        priority[i] = 0;
        day[i] = order_day(i);
    }
};

struct Orders {
    Buffer<uint32_t> key{order_count}, customer_key{order_count}, priority{order_count};
    Buffer<int32_t> day{order_count};

    explicit Orders(const Device &device)
    {
        for_each(device, order_count, columns());
    }

    OrderColumns columns() const
    {
        return {key.data(), customer_key.data(), priority.data(), day.data()};
    }
};

struct CustomerColumns {
    uint32_t *key, *segment;

    __device__ void operator()(size_t i) const
    {
        key[i] = static_cast<uint32_t>(i + 1);
        segment[i] = uniform(i, SEGMENT, 0, 4);
    }
};

struct Customers {
    Buffer<uint32_t> key{customer_count}, segment{customer_count};

    explicit Customers(const Device &device)
    {
        for_each(device, customer_count, columns());
    }

    CustomerColumns columns() const
    {
        return {key.data(), segment.data()};
    }
};

} // namespace bench::tpc_h

#endif
