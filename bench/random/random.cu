// The random stream's row, beside parprim's CPU back end.
#include "bench/harness/race_host.cuh"

namespace bench::random_rows
{
namespace
{

Result run_random(const Device &device, size_t count)
{
    const Buffer<uint32_t> copied(count);
    return race_host(device, parprim_plan_random, count, copied, copied.bytes(),
                     [=](parprim_plan *plan, uint8_t *out, const uint8_t *, void *stream) {
                         return parprim_random(plan, reinterpret_cast<uint32_t *>(out), 9999, count,
                                               stream);
                     });
}

} // namespace

void add_to(Rows &rows)
{
    add_row(rows, "random-words", 28, run_random);
}

} // namespace bench::random_rows
