// The partition method (Wang, "A Parallel Method for Tridiagonal Equations", 1981), with parallel
// cyclic reduction (Hockney and Jesshope, "Parallel Computers", 1981) for the reduced system. A
// thread eliminates a *run*, a partition of 8 equations, in registers, which leaves one interface
// equation. Ours recurses on long systems and checks its own stability. Moves 5 items an equation
// for a short system, and about 11 in all passes for a long one.
#include "kernels/linear/tridiagonal/staging.cuh"

namespace pp::tridiagonal
{

// Where a thread's run lies.
struct Place {
    u64 run;   // among all systems' runs
    u64 first; // equation
    u32 left;  // as pp_trim_run() takes it; 0 for an idle thread
    bool starts_system;

    PP_DEVICE explicit Place(const pp_tridiagonal_arguments &arguments)
    {
        const pp_tridiagonal_pass &pass = arguments.pass;
        const u64 block_first = u64(blockIdx.x) * arguments.block_runs;
        const u32 borrowed = pass.task == PP_WRITE_REDUCED; // the last interface needs the next run
        const u64 end = min(block_first + arguments.block_runs + borrowed, u64(pass.runs));
        run = min(block_first + threadIdx.x, end);
        const u64 system = run / pass.system_runs;
        const u64 before = (run - system * pass.system_runs) * RUN;
        first = system * pass.systems.length + before;
        left = run < end ? u32(min(pass.systems.length - before, u64(RUN + 1))) : 0;
        starts_system = before == 0;
    }
};

template <class pp_real>
struct Solver {
#include "kernels/linear/tridiagonal/arithmetic.h"
#include "kernels/linear/tridiagonal/stability.h"

    const pp_tridiagonal_pass &pass;
    const Place place;
    const Staging<pp_real> staging;
    u32 side = 0;

    PP_DEVICE explicit Solver(const pp_tridiagonal_arguments &arguments)
        : pass(arguments.pass), place(arguments), staging(place.first, min(place.left, u32(RUN)))
    {
    }

    PP_DEVICE pp_run load_and_eliminate()
    {
        const pp_systems &systems = pass.systems;
        const void *const arrays[] = {systems.below, systems.diagonal, systems.above,
                                      systems.right};
        pp_real items[4][RUN];
        unrolled<4>([&](int array) { staging.load_striped(items[array], arrays[array]); });
        unrolled<4>([&](int array) { staging.striped_to_run(items[array]); });

        pp_equation equations[RUN];
        unrolled<RUN>([&](int i) {
            equations[i] = {items[0][i], items[1][i], items[2][i], items[3][i]};
        });
        pp_trim_run(equations, place.starts_system, place.left);
        pp_run run;
        pp_eliminate(&run, equations);
        return run;
    }

    // Publishes `unit` to the block, and returns its address, beside the other threads' units. The
    // array is double-buffered, so one barrier is enough.
    PP_DEVICE const pp_unit *exchange(pp_unit unit)
    {
        pp_real *after_staging =
            dynamic_shared<pp_real>() + blockDim.x * PP_TRIDIAGONAL_STAGED_ITEMS;
        pp_unit *own = reinterpret_cast<pp_unit *>(after_staging) + side + threadIdx.x;
        side = blockDim.x - side;
        *own = unit;
        __syncthreads();
        return own;
    }

    PP_DEVICE pp_equation find_interface(const pp_run &run, bool owns_run)
    {
        const pp_unit *firsts = exchange(run.first);
        return pp_remove_above(run.last, owns_run && place.left > RUN ? firsts[1] : pp_no_unit());
    }

    PP_DEVICE void write_interface(pp_equation interface) const
    {
        static_cast<pp_real *>(pass.reduced.below)[place.run] = interface.below;
        static_cast<pp_real *>(pass.reduced.diagonal)[place.run] = interface.diagonal;
        static_cast<pp_real *>(pass.reduced.above)[place.run] = interface.above;
        static_cast<pp_real *>(pass.reduced.right)[place.run] = interface.right;
    }

    // Parallel cyclic reduction. Returns false if this thread's interface is not solved accurately.
    PP_DEVICE bool solve_reduced(pp_real &before, pp_real &last, pp_equation interface,
                                 bool low_growth)
    {
        const u32 runs = u32(pass.system_runs);
        const u32 earlier = place.left ? threadIdx.x % runs : 0;
        const u32 later = place.left ? runs - 1 - earlier : 0;
        pp_unit unit = pp_normalise(interface);
        pp_real margin = low_growth ? 1 : 0;
        const pp_unit *units = exchange(unit);
#pragma unroll 1
        for (u32 distance = 1; distance < runs; distance *= 2) {
            unit =
                pp_reduce_cyclically(distance <= earlier ? *(units - distance) : pp_no_unit(), unit,
                                     distance <= later ? units[distance] : pp_no_unit(), &margin);
            units = exchange(unit);
        }
        before = earlier ? units[-1].right : 0;
        last = unit.right;
        return !place.left || pp_margin_is_safe(&pass, margin) ||
               pp_residual_is_small(&pass, place.run, interface, units - earlier, earlier);
    }

    PP_DEVICE void read_reduced_solution(pp_real &before, pp_real &last) const
    {
        const pp_real *solved = static_cast<const pp_real *>(pass.reduced.right) + place.run;
        before = place.starts_system ? 0 : solved[-1];
        last = solved[0];
    }

    // Back substitution repeats an elimination that an earlier pass has already checked.
    PP_DEVICE bool was_stable(const pp_run &run, pp_real pivot)
    {
        return pass.task == PP_BACK_SUBSTITUTE ||
               pp_elimination_is_stable(&pass, place.run, run.low_growth, run.last.diagonal, pivot);
    }
};

template <class T>
__global__ void __launch_bounds__(PP_SHORT_SYSTEM_RUNS, PP_TRIDIAGONAL_MIN_BLOCKS(sizeof(T)))
    make_pass(const pp_tridiagonal_arguments arguments)
{
    Solver<T> solver(arguments);
    const pp_tridiagonal_task task = arguments.pass.task;
    const bool owns_run = solver.place.left > 0 && threadIdx.x < arguments.block_runs;

    T before = 0, last = 0;
    if (task == PP_BACK_SUBSTITUTE && owns_run)
        solver.read_reduced_solution(before, last);
    const auto run = solver.load_and_eliminate();

    bool is_accurate = true;
    T pivot = 0;
    if (task != PP_BACK_SUBSTITUTE) {
        const auto interface = solver.find_interface(run, owns_run);
        pivot = interface.diagonal;
        if (task == PP_SOLVE_SHORT)
            is_accurate = solver.solve_reduced(before, last, interface, run.low_growth);
        else if (owns_run)
            solver.write_interface(interface);
    }

    if (task != PP_WRITE_REDUCED) {
        T x[RUN];
        solver.pp_substitute(x, &run, before, last);
        solver.staging.store_run(arguments.pass.systems.x, x);
        is_accurate = is_accurate && solver.pp_run_is_finite(x);
    }

    // Last, when the run's registers are free.
    if (owns_run && !(is_accurate && solver.was_stable(run, pivot)))
        solver.pp_note_unstable(&arguments.pass, solver.place.run);
}

} // namespace pp::tridiagonal

const void *pp_tridiagonal_kernel(unsigned item_bytes)
{
    using namespace pp::tridiagonal;
    return item_bytes == 8 ? pp::address_of(make_pass<double>) : pp::address_of(make_pass<float>);
}
