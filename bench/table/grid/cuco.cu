// cuCollections' static_map and static_set. Its insert leaves a present key's value alone, which is
// less work than ours.
#include "bench/table/grid/peer.cuh"

#include <cuco/static_map.cuh>
#include <cuco/static_set.cuh>
#include <cuco/utility/reduction_functors.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace bench
{
namespace
{

constexpr double load = 0.5;

template <class Word>
struct PairAt {
    const Word *keys, *values;

    __host__ __device__ cuco::pair<Word, Word> operator()(size_t i) const
    {
        return {keys[i], values[i]};
    }
};

template <class Table, bool IsSet>
class CucoTable : public PeerTable
{
  public:
    using Word = typename Table::key_type;

    template <class... Sentinels>
    CucoTable(const Device &device, const char *probing, size_t capacity, Sentinels... sentinels)
        : table_(cuco::extent<size_t>{capacity}, load, sentinels...), stream_(device.stream()),
          probing_(probing)
    {
    }

    std::string name() const override
    {
        return std::string("cuCollections with ") + probing_;
    }

    size_t size() const override
    {
        return table_.size(stream_);
    }

    void clear() override
    {
        table_.clear_async(stream_);
    }

    void insert(const void *keys, const void *values, size_t count) override
    {
        if constexpr (IsSet)
            table_.insert_async(words(keys), words(keys) + count, stream_);
        else
            table_.insert_async(pairs(keys, values), pairs(keys, values) + count, stream_);
    }

    void sum([[maybe_unused]] const void *keys, [[maybe_unused]] const void *values,
             [[maybe_unused]] size_t count) override
    {
        if constexpr (!IsSet)
            table_.insert_or_apply_async(pairs(keys, values), pairs(keys, values) + count, Word{0},
                                         cuco::reduce::plus{}, stream_);
    }

    void find(void *out, const void *keys, size_t count) const override
    {
        if constexpr (IsSet)
            table_.contains_async(words(keys), words(keys) + count, static_cast<bool *>(out),
                                  stream_);
        else
            table_.find_async(words(keys), words(keys) + count, static_cast<Word *>(out), stream_);
    }

  private:
    static const Word *words(const void *array)
    {
        return static_cast<const Word *>(array);
    }

    static auto pairs(const void *keys, const void *values)
    {
        return thrust::make_transform_iterator(thrust::counting_iterator<size_t>(0),
                                               PairAt<Word>{words(keys), words(values)});
    }

    Table table_;
    cuda::stream_ref stream_;
    const char *probing_;
};

template <class Word>
PeerTables make_tables(const Device &device, bool is_set, size_t capacity)
{
    using Extent = cuco::extent<size_t>;
    using Equal = cuda::std::equal_to<Word>;
    using OneThread = cuco::linear_probing<1, cuco::default_hash_function<Word>>;
    constexpr auto scope = cuda::thread_scope_device;
    const char *const usual = "its default probing", *const linear = "linear probing by one thread";
    const cuco::empty_key<Word> key{0};
    const cuco::empty_value<Word> value{0};

    PeerTables tables;
    if (is_set) {
        tables.emplace_back(
            new CucoTable<cuco::static_set<Word>, true>(device, usual, capacity, key));
        tables.emplace_back(
            new CucoTable<cuco::static_set<Word, Extent, scope, Equal, OneThread>, true>(
                device, linear, capacity, key));
    } else {
        tables.emplace_back(new CucoTable<cuco::static_map<Word, Word>, false>(
            device, usual, capacity, key, value));
        tables.emplace_back(
            new CucoTable<cuco::static_map<Word, Word, Extent, scope, Equal, OneThread>, false>(
                device, linear, capacity, key, value));
    }
    check(cudaDeviceSynchronize()); // they were cleared on the default stream
    return tables;
}

} // namespace

PeerTables make_cuco_tables(const Device &device, size_t key_bytes, bool is_set, size_t capacity)
{
    return key_bytes == 4 ? make_tables<uint32_t>(device, is_set, capacity)
                          : make_tables<uint64_t>(device, is_set, capacity);
}

} // namespace bench
