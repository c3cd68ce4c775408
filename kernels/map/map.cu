// The interpreter of formulas: an accumulator machine, vectorised over a thread's items so that
// they share the cost of decoding a step. Each warp runs the whole program on a tile of its own,
// and never waits for another. Every column is read or written once.
#include "kernels/map/compute.cuh"
#include "kernels/map/move.cuh"

namespace pp::map
{

// For a value on which the lanes agree. The compiler then knows that they take the same branches,
// and keeps the value instead of computing it again in each step.
PP_DEVICE u32 from_lane_0(u32 value)
{
    return __shfl_sync(ALL_LANES, value, 0);
}

PP_DEVICE Step step_at(const pp_map_arguments &arguments, u32 number)
{
    if (__builtin_expect(arguments.step_count <= PP_MAP_NEAR_STEPS, true)) {
        const ulonglong2 words = reinterpret_cast<const ulonglong2 *>(arguments.near_steps)[number];
        return {words.x, words.y};
    }
    const ulonglong2 words =
        __ldg(reinterpret_cast<const ulonglong2 *>(arguments.far_steps) + number);
    const Step step = {words.x, words.y};
    return step.has_any(PP_MAP_NAMES_UNIFORM) ? Step{step.fields, arguments.uniforms[step.value]}
                                              : step;
}

template <int N>
PP_DEVICE void operate(Accumulator<N> &accumulator, const Tile<N> &tile, Step step,
                       const pp_map_arguments &arguments)
{
#define UNROLLED(name, ...)                                                                        \
    case PP_MAP_##name:                                                                            \
        return run_unrolled<Operation<PP_MAP_##name>>(accumulator, tile, step);
#define ROLLED(name, ...)                                                                          \
    case PP_MAP_##name:                                                                            \
        return run_rolled<Operation<PP_MAP_##name>>(tile, step);
    switch (step.op()) {
        PP_MAP_UNROLLED_OPERATIONS(UNROLLED)
        PP_MAP_ROLLED_OPERATIONS(ROLLED)
    case PP_MAP_INDEX:
        return load_index(accumulator, tile);
    case PP_MAP_UNPACK_8:
        return unpack<uint8_t>(accumulator, tile, step.a());
    case PP_MAP_UNPACK_16:
        return unpack<uint16_t>(accumulator, tile, step.a());
    case PP_MAP_FETCH:
        return fetch(tile, step, arguments.arrays[step.array()]);
    case PP_MAP_GATHER_U32:
    case PP_MAP_GATHER_I32:
    case PP_MAP_GATHER_U64:
        return gather(tile, step, arguments.arrays[step.array()], arguments.faults);
    case PP_MAP_CHECK:
        return check(tile, step, arguments.arrays[step.array()].length, arguments.faults);
    case PP_MAP_STORE:
        return store(accumulator, tile, step, arguments.arrays[step.array()]);
    default:
        __builtin_unreachable();
    }
#undef UNROLLED
#undef ROLLED
}

template <int N>
__global__ void __launch_bounds__(PP_MAP_THREADS, PP_MAP_LEAST_BLOCKS)
    interpret(const __grid_constant__ pp_map_arguments arguments)
{
    const u64 count = resolve(arguments.count);
    const u64 first =
        (u64(blockIdx.x) * (blockDim.x / WARP) + from_lane_0(warp())) * Tile<N>::ITEMS;
    if (first >= count)
        return;
    const u32 slots = u32(__cvta_generic_to_shared(dynamic_shared<char>())) +
                      warp() * arguments.slot_count * Tile<N>::SLOT_BYTES;
    const Tile<N> tile = {from_lane_0(slots), u32(min(count - first, u64(Tile<N>::ITEMS))), first};

    Accumulator<N> accumulator;
#pragma unroll 1
    for (u32 number = 0; number < arguments.step_count; number++) {
        const Step step = step_at(arguments, number);
        if (step.has_any(PP_MAP_WAITS | PP_MAP_LOADS | PP_MAP_LOADS_WIDE)) {
            if (step.has_any(PP_MAP_WAITS))
                await_copies();
            if (step.has_any(PP_MAP_LOADS))
                accumulator.template load<uint32_t>(tile, step.a());
            else if (step.has_any(PP_MAP_LOADS_WIDE))
                accumulator.template load<uint64_t>(tile, step.a());
        }

        operate(accumulator, tile, step, arguments);
        __syncwarp(); // what follows may read or overwrite what other lanes have just used

        if (step.has_any(PP_MAP_SAVES | PP_MAP_SAVES_WIDE)) {
            if (step.has_any(PP_MAP_SAVES))
                accumulator.template save<uint32_t>(tile, step.result());
            else
                accumulator.template save<uint64_t>(tile, step.result());
            __syncwarp();
        }
    }
}

} // namespace pp::map

const void *pp_map_kernel(unsigned thread_items)
{
    using namespace pp;
    return address_of(thread_items == PP_MAP_MANY_ITEMS ? map::interpret<PP_MAP_MANY_ITEMS>
                                                        : map::interpret<PP_MAP_FEW_ITEMS>);
}
