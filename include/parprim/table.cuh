// Maps and sets in your own kernels. This header needs nvcc and C++14. Unlike the others, it
// promises source compatibility only: with a library that lays tables out differently, bind() fails
// with a message that says to recompile.
//
//     __global__ void price(parprim::table_view<uint32_t, float> prices, const uint32_t *articles,
//                           float *out)
//     {
//         const float *found = prices.find(articles[threadIdx.x]);
//         out[threadIdx.x] = found ? *found : 0;
//     }
//
//     parprim::table_view<uint32_t, float> prices;
//     if (prices.bind(table) == PARPRIM_OK)
//         price<<<1, 256, 0, stream>>>(prices, articles, out);
//
// A view is a few words that a kernel takes by value. Any thread may use it, in any shape of block
// and under divergence. `Key` and `Value` are the table's own types; a set's view has no `Value`.
//
// A view lasts until the table is destroyed, rehashed or made larger, so with PARPRIM_TABLE_GROW
// until the next batch that can add keys. Order your kernels with the table's calls, as by one
// stream: kernels with a table_view may overlap its queries, and those with a table_inserter only
// each other. A value's address holds until the next call that changes the table.
#ifndef PARPRIM_TABLE_CUH
#define PARPRIM_TABLE_CUH

#include <parprim/detail/table_probes.cuh>
#include <parprim/table.h>

#include <type_traits>

namespace parprim
{
namespace detail
{

template <class T>
constexpr parprim_type type_of()
{
    static_assert(std::is_arithmetic<T>::value && (sizeof(T) == 4 || sizeof(T) == 8),
                  "a table's keys and values are numbers of 32 or 64 bits");
    return std::is_floating_point<T>::value ? (sizeof(T) == 4 ? PARPRIM_F32 : PARPRIM_F64)
           : std::is_signed<T>::value       ? (sizeof(T) == 4 ? PARPRIM_I32 : PARPRIM_I64)
                                            : (sizeof(T) == 4 ? PARPRIM_U32 : PARPRIM_U64);
}

template <class Key, class Value>
class View
{
  protected:
    static constexpr bool IS_SET = std::is_void<Value>::value;
    using Hash = typename std::conditional<sizeof(Key) == 4, Word32, Word64>::type;
    using Cell = typename std::conditional<IS_SET, Word32, Value>::type;

    parprim_status bind(parprim_table *table, bool inserts)
    {
        const parprim_type types[] = {type_of<Key>(), type_of<Cell>()};
        return parprim_table_fill_view(table, &view_, PARPRIM_TABLE_LAYOUT_VERSION, types,
                                       IS_SET ? 1 : 2, inserts);
    }

    PARPRIM_DEVICE Buckets<Hash, Cell> buckets() const
    {
        return {view_.layout};
    }

    PARPRIM_DEVICE Hash hash(Key key) const
    {
        return hash_of(view_.layout, Hash(key));
    }

    // In a set, only whether the result is null counts.
    PARPRIM_DEVICE Cell *locate(Hash own) const
    {
        const BucketKeys<Hash> seen = buckets().home(own).keys.load_and_keep();
        if (!is_sentinel(own) && seen.has(own))
            return buckets().home(own).values + seen.slot_of(own);
        if (!is_sentinel(own) && seen.has(EMPTY<Hash>))
            return nullptr;
        return buckets().find_beyond_home(own);
    }

    parprim_table_view view_ = {};
};

} // namespace detail

// For kernels that add no keys. They may change values through find().
template <class Key, class Value = void>
class table_view : detail::View<Key, Value>
{
  public:
    // On the host, for a map or set on a GPU. It neither waits nor allocates.
    parprim_status bind(parprim_table *table)
    {
        return detail::View<Key, Value>::bind(table, false);
    }

    __device__ bool contains(Key key) const
    {
        return this->locate(this->hash(key)) != nullptr;
    }

    // Maps: the address of the key's value, or null if the key is absent.
    __device__ Value *find(Key key) const
    {
        static_assert(!table_view::IS_SET, "a set has no values; use contains()");
        return this->locate(this->hash(key));
    }

    // Maps: the key's value, or `otherwise`. It reads the value along with the key, so in a table
    // that is larger than the GPU's cache it is faster than *find().
    __device__ typename table_view::Cell get(Key key, typename table_view::Cell otherwise) const
    {
        static_assert(!table_view::IS_SET, "a set has no values; use contains()");
        const auto own = this->hash(key);
        const auto home = this->buckets().home(own).load_whole();
        const bool is_usual = !detail::is_sentinel(own);
        Value value = is_usual && home.keys.has(own) ? home.value_of(own) : otherwise;
        if (!is_usual || (!home.keys.has(own) && !home.keys.has(detail::EMPTY<decltype(+own)>)))
            if (!this->buckets().get_beyond_home(own, value))
                value = otherwise;
        return value;
    }
};

template <class Value>
struct insertion {
    Value *value;  // null in a set, and if the key was refused
    bool is_there; // false if the key was refused
    bool is_new;   // true for one thread, however many bring the key
};

// For kernels that add keys. A table with PARPRIM_TABLE_GROW has none.
template <class Key, class Value = void>
class table_inserter : detail::View<Key, Value>
{
  public:
    // As table_view::bind(). From then on the table counts as held by a graph: any stream's
    // parprim_synchronize() reports an overflow, and a clear forgets none that was not returned.
    parprim_status bind(parprim_table *table)
    {
        return detail::View<Key, Value>::bind(table, true);
    }

    // Adds the key unless it is present. A new key's value is 0, and other threads may have its
    // address at once, so change it by atomics. A new key past the capacity is an overflow, as in a
    // batch, and may be refused.
    __device__ insertion<Value> insert(Key key) const
    {
        const auto own = this->hash(key);
        bool is_new = false;
        Cell *cell = this->locate(own);
        if (!cell)
            cell = place(own, is_new);
        return {table_inserter::IS_SET ? nullptr : cell, cell != nullptr, is_new};
    }

    // As a table_view's. They also see every key whose insert() happened before, in any thread.
    __device__ bool contains(Key key) const
    {
        return locate_afresh(this->hash(key)) != nullptr;
    }

    __device__ Value *find(Key key) const
    {
        static_assert(!table_inserter::IS_SET, "a set has no values; use contains()");
        return locate_afresh(this->hash(key));
    }

  private:
    using Hash = typename detail::View<Key, Value>::Hash;
    using Cell = typename detail::View<Key, Value>::Cell;
    static constexpr unsigned ROUND_BUCKETS = 8; // between looks at the size

    // Trusts neither the multiprocessor's cache nor the longest probe, as both may lag.
    __device__ Cell *locate_afresh(Hash own) const
    {
        const detail::Layout &table = this->view_.layout;
        for (detail::Probe<Hash> probe(table, own);; probe.step(table)) {
            const auto seen = this->buckets().at(probe).keys.reload();
            probe.slot = seen.slot_of(probe.stored);
            if (probe.has_slot() || seen.has(detail::EMPTY<Hash>) ||
                probe.steps >= table.home_buckets)
                return this->buckets().cell(probe);
        }
    }

    __device__ Cell *place(Hash own, bool &is_new) const
    {
        const detail::Layout &table = this->view_.layout;
        parprim_table_state &state = *table.state;
        detail::Probe<Hash> probe(table, own);
        while (!probe.has_slot()) {
            if (*static_cast<volatile detail::Word64 *>(&state.size) > table.capacity) {
                Cell *const cell = locate_afresh(own);
                if (!cell)
                    note_overflow();
                return cell;
            }
            is_new = this->buckets().claim(probe, ROUND_BUCKETS);
        }
        if (is_new && probe.steps > state.longest_probe)
            atomicMax(&state.longest_probe, probe.steps);
        if (is_new && atomicAdd(&state.size, 1ULL) >= table.capacity)
            note_overflow();
        return this->buckets().cell(probe);
    }

    __device__ void note_overflow() const
    {
        *static_cast<volatile detail::Word64 *>(this->view_.overflow_word) =
            this->view_.overflow_note;
    }
};

} // namespace parprim

#endif
