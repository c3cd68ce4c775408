// Keys with their values, as the rows of the sort family make, time and compare them.
#ifndef BENCH_ITEMS_CUH
#define BENCH_ITEMS_CUH

#include "bench/harness/keys.cuh"
#include "bench/harness/timer.cuh"

#include <type_traits>

namespace bench
{

template <class Key>
constexpr parprim_type key_type()
{
    if (std::is_floating_point_v<Key>)
        return sizeof(Key) == 4 ? PARPRIM_F32 : PARPRIM_F64;
    return sizeof(Key) == 4 ? PARPRIM_U32 : sizeof(Key) == 8 ? PARPRIM_U64 : PARPRIM_U128;
}

template <class Key, class Value = uint32_t>
class Items
{
  public:
    Items(size_t count, bool with_values)
        : count_(count), keys_(count), values_(with_values ? count : 0)
    {
    }

    size_t count() const
    {
        return count_;
    }
    Key *keys() const
    {
        return keys_.data();
    }
    Value *values() const // null for keys alone
    {
        return values_.data();
    }
    size_t value_bytes() const
    {
        return values() != nullptr ? sizeof(Value) : 0;
    }

  private:
    size_t count_;
    Buffer<Key> keys_;
    Buffer<Value> values_;
};

// Gives each item its position in its row. `count` and `length` are multiples of 4.
void write_positions(const Device &device, uint32_t *positions, size_t count, size_t length);

// Like verify(), for two arrays that must have the same bits. `item_bytes` is a multiple of 4.
std::string compare_bits(const Device &device, const char *what, const void *ours,
                         const void *expected, size_t count, size_t item_bytes);

// Each value is its key's position, so equal values in two outputs also prove ours stable.
template <class Key>
Items<Key> make_items(const Device &device, size_t count, Keys distribution, bool with_values)
{
    using Bits = std::conditional_t<sizeof(Key) == 4, uint32_t, uint64_t>;
    Items<Key> items(count, with_values);
    make_keys(device, reinterpret_cast<Bits *>(items.keys()), count * sizeof(Key) / sizeof(Bits),
              distribution);
    if (with_values)
        write_positions(device, items.values(), count, count);
    return items;
}

template <class Key, class Value>
double time_copy(const Device &device, const Items<Key, Value> &out, const Items<Key, Value> &in)
{
    return measure(device, no_preparation, [&] {
        device.copy(out.keys(), in.keys(), in.count() * sizeof(Key));
        device.copy(out.values(), in.values(), in.count() * in.value_bytes());
    });
}

// Times work that writes `out`, which is poisoned before each sample.
template <class Key, class Value>
double time_into(const Device &device, const Items<Key, Value> &out, const Work &work)
{
    const Work poison = [&] {
        device.poison(out.keys(), out.count() * sizeof(Key));
        device.poison(out.values(), out.count() * out.value_bytes());
    };
    return measure(device, poison, work);
}

template <class Key, class Value>
std::string compare(const Device &device, const Items<Key, Value> &ours,
                    const Items<Key, Value> &expected)
{
    const std::string fault =
        compare_bits(device, "keys", ours.keys(), expected.keys(), ours.count(), sizeof(Key));
    if (!fault.empty() || ours.values() == nullptr)
        return fault;
    return compare_bits(device, "values", ours.values(), expected.values(), ours.count(),
                        sizeof(Value));
}

} // namespace bench

#endif
