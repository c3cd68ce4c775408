// Formulas on one thread of the CPU, beside the same code as a compiled loop.
#include "bench/harness/machine.h"
#include "bench/map/formulas.h"

#include <algorithm>

namespace bench::cpu
{
namespace
{

constexpr int log2_items = 24;

// Not inlined, so that it is compiled as a user's function of any arrays and count would be.
template <class Formula, class Out, class In>
__attribute__((noinline)) void run_loop(Out *out, const In *a, const In *b, const In *c,
                                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = Formula{}(a[i], b[i], c[i]);
}

template <class Formula>
Result run_formula()
{
    using In = typename Formula::Input;
    using Out = typename Formula::Output;
    const size_t count = size_t{1} << log2_items;
    const Context context = make_context(1);
    const auto in = make_array<In>(context, 3 * count);
    const auto ours = make_array<Out>(context, count), theirs = make_array<Out>(context, count);
    for (size_t i = 0; i < 3 * count; i++)
        in[i] = static_cast<In>(scrambled<uint32_t>(i) >> 8) / (1 << 24);
    const In *a = in.get(), *b = a + count, *c = b + count;
    const auto plan = make_plan(context, parprim_plan_map, Formula::text().c_str(), count, 0);
    const parprim_argument arguments[] = {PARPRIM_ARRAY(ours.get(), count), PARPRIM_ARRAY(a, count),
                                          PARPRIM_ARRAY(b, count), PARPRIM_ARRAY(c, count)};

    Result result;
    result.peer_name = "loop";
    result.copy = time_copy(theirs.get(), a, count * sizeof(Out), 1);
    result.peer = time_of([&] { run_loop<Formula>(theirs.get(), a, b, c, count); });
    result.ours = time_of([&] { check(parprim_map(plan.get(), arguments, 4, count, nullptr)); });
    if (!std::equal(ours.get(), ours.get() + count, theirs.get()))
        result.fault = "the items are not the loop's";
    return result;
}

} // namespace

void add_map_rows(Suite &suite)
{
    suite.rows.push_back(
        {row_name("cpu/map/charge/f32", log2_items), run_formula<formulas::ChargeF32>});
    suite.rows.push_back(
        {row_name("cpu/map/charge/f64", log2_items), run_formula<formulas::ChargeF64>});
    suite.rows.push_back(
        {row_name("cpu/map/filter/f32", log2_items), run_formula<formulas::Filter>});
    suite.rows.push_back(
        {row_name("cpu/map/morton/f32", log2_items), run_formula<formulas::Morton>});
}

} // namespace bench::cpu
