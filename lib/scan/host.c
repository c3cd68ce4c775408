/* Scan on the CPU: a single-pass chained scan, the forerunner of the GPU's decoupled look-back. A
 * thread reduces a chunk, which brings it into its cache, waits for its turn to take the exclusive
 * prefix and publish the inclusive one, and scans the chunk from the cache. So memory is read once,
 * and no workspace is needed. */
#include "lib/scan/host.h"

#include "lib/core/operands.h"
#include "lib/scan/rows/rows.h"
#include "lib/scan/scan.h"

uint64_t pp_scan_initial_item(const struct pp_host_scan *scan)
{
    if (pp_accumulator_of(scan->type) == scan->type)
        return pp_load(scan->initial, 0, pp_types[scan->type].bytes);
    return pp_round_single(pp_number_of(scan->type),
                           pp_float_of((uint32_t)pp_load(scan->initial, 0, sizeof(float))));
}

void pp_scan_write_total(const struct pp_host_scan *scan, uint64_t item)
{
    const parprim_type accumulator = pp_accumulator_of(scan->type);
    if (accumulator != scan->type)
        item = pp_bits_of(pp_single_value(pp_number_of(scan->type), (uint16_t)item));
    if (scan->total_out)
        pp_store(scan->total_out, 0, pp_types[accumulator].bytes, item);
}

struct chunks {
    pp_chunk_scanner *scan_chunk;
    void *job;
    size_t count;
    _Alignas(PP_LINE_BYTES) atomic_size_t next_chunk;
};

/* Only running threads hold chunks, and they do them in order, so the ticket lock cannot deadlock.
 */
static void take_chunks(void *argument, size_t task, size_t thread)
{
    (void)task;
    (void)thread;
    struct chunks *chunks = argument;
    for (size_t chunk = chunks->next_chunk++; chunk < chunks->count;)
        chunk = chunks->scan_chunk(chunks->job, chunk, &chunks->next_chunk);
}

void pp_scan_chunks(size_t threads, size_t chunks, pp_chunk_scanner *scan_chunk, void *job)
{
    pp_parallel(threads, pp_min(threads, chunks), take_chunks,
                &(struct chunks){scan_chunk, job, chunks, 0});
}

static void scan_nothing(void *argument, size_t task, size_t thread)
{
    (void)task;
    (void)thread;
    const struct pp_host_scan *scan = argument;
    pp_scan_write_total(scan, scan->initial ? pp_scan_initial_item(scan) : scan->identity);
}

static size_t threads_for(const struct pp_scan_plan *plan, size_t count)
{
    return pp_host_threads(plan->base.context, count * pp_types[plan->type].bytes, PP_THREAD_BYTES);
}

static enum pp_simd simd_for(const struct pp_scan_plan *plan)
{
    const struct pp_type_info *type = &pp_types[plan->type];
    const bool has_loops = !type->is_float && type->bytes >= 4;
    if (!has_loops || plan->op != PARPRIM_SUM || plan->base.flags & PARPRIM_BACKWARD)
        return PP_PORTABLE;
    return pp_host_simd(plan->base.context);
}

static const struct pp_simd_sums *const simd_sums[PP_AVX512 + 1] = {
    [PP_PORTABLE] = NULL,
#if PP_HAS_X86_PATHS
    [PP_AVX2] = &pp_avx2_sums,
    [PP_AVX512] = &pp_avx512_sums,
#endif
};

static parprim_status run(const struct pp_scan_plan *plan, void *out, const void *in, size_t count,
                          void *stream)
{
    (void)stream;
    count = pp_host_count(&plan->base, count);
    struct pp_host_scan scan = {
        .out = out,
        .in = in,
        .count = count,
        .threads = threads_for(plan, count),
        .type = plan->type,
        .op = plan->op,
        .initial = plan->base.carry.initial,
        .total_out = plan->base.carry.total_out,
        .identity = pp_identity_of(plan->type, plan->op, plan->base.flags),
        .exclusive = plan->base.flags & PARPRIM_EXCLUSIVE,
        .backward = plan->base.flags & PARPRIM_BACKWARD,
        .non_temporal = out != in && count * pp_types[plan->type].bytes > PP_SCAN_STREAM_BYTES,
        .simd = simd_sums[simd_for(plan)],
    };
    if (count == 0) { /* only tasks run in the default floating-point mode */
        pp_parallel(1, 1, scan_nothing, &scan);
        return PARPRIM_OK;
    }
    pp_host_scan_exact(&scan);
    /* The loops began with the neutral element, but an exclusive scan's first output is the
     * identity, which may be a finite number in place of an infinity. */
    if (scan.exclusive && !scan.initial)
        pp_store(out, pp_scan_index(&scan, 0, 1), pp_types[scan.type].bytes, scan.identity);
    return PARPRIM_OK;
}

static parprim_status run_rounded(const struct pp_scan_plan *plan, void *out, const void *in,
                                  size_t count, void *stream)
{
    (void)stream;
    pp_host_float_scan(&plan->base, plan->type, plan->op, out, in,
                       (struct pp_rows){count, 1, count});
    return PARPRIM_OK;
}

parprim_status pp_host_plan_scan(struct pp_scan_plan *plan)
{
    if (pp_rounds(plan->type, plan->op)) {
        plan->run = run_rounded;
        pp_host_plan_float_scan(
            &plan->base,
            (struct pp_float_scan){plan->type, plan->op, {plan->base.max_count, 1, 0}});
        return PARPRIM_OK;
    }
    plan->run = run;
    pp_host_prepare_path(&plan->base, "scan in one pass of cache-sized chunks",
                         threads_for(plan, plan->base.max_count), simd_for(plan));
    return PARPRIM_OK;
}
