/* The CSR product on the CPU: threads share the tiles, and one fixes up the rows that span them. */
#include "lib/linear/csr/csr.h"

#include "kernels/linear/csr/faults.h"
#include "lib/host/host.h"

enum { PP_CSR_THREAD_STEPS = 32 << 10 }; /* the fewest entries and rows that pay for a thread */

struct job {
    const struct pp_csr_product *product;
    struct pp_number type;
    size_t tasks;
};

/* The constants of an instance. */
struct form {
    size_t bytes;
    bool is_float;
    size_t index_bytes;
};

/* An instance uses only one field, so the compiler keeps it in an integer or a float register. */
struct value {
    float f32;
    double f64;
    uint64_t whole;
};

PP_GENERIC struct value load(struct form form, const void *array, size_t at)
{
    const uint64_t bits = pp_load(array, at, form.bytes);
    return (struct value){pp_float_of((uint32_t)bits), pp_double_of(bits), bits};
}

PP_GENERIC void store(struct form form, void *array, size_t at, struct value value)
{
    const uint64_t bits = form.bytes == 4 ? pp_bits_of(value.f32) : pp_bits_of_double(value.f64);
    pp_store(array, at, form.bytes, form.is_float ? bits : value.whole);
}

PP_GENERIC struct value plus(struct form form, struct value a, struct value b)
{
    if (!form.is_float)
        return (struct value){.whole = a.whole + b.whole};
    return form.bytes == 4 ? (struct value){.f32 = a.f32 + b.f32}
                           : (struct value){.f64 = a.f64 + b.f64};
}

PP_GENERIC struct value times(struct form form, struct value a, struct value b)
{
    if (!form.is_float)
        return (struct value){.whole = a.whole * b.whole};
    return form.bytes == 4 ? (struct value){.f32 = a.f32 * b.f32}
                           : (struct value){.f64 = a.f64 * b.f64};
}

enum summands { TERMS, CARRIES };

/* Sets `*suspect` if the column is out of range. */
PP_GENERIC struct value summand(struct form form, const struct pp_csr_product *product,
                                enum summands summands, size_t at, bool *suspect)
{
    if (summands == CARRIES)
        return load(form, product->carries, at);
    uint64_t column = pp_load(product->columns, at, form.index_bytes);
    if (__builtin_expect(column >= product->x_count, false)) {
        column = product->x_count - 1;
        *suspect = true;
    }
    return times(form, load(form, product->entries, at), load(form, product->x, column));
}

PP_GENERIC struct value total(struct form form, const struct pp_csr_product *product,
                              enum summands summands, size_t begin, size_t end, bool *suspect)
{
    if (end <= begin + PP_CSR_SERIAL_ITEMS) {
        struct value sum = {0};
        for (size_t at = begin; at < end; at++)
            sum = plus(form, sum, summand(form, product, summands, at, suspect));
        return sum;
    }
    uint64_t sums[PP_CSR_LANES] = {0};
    for (size_t at = begin; at < end; at++) {
        const size_t lane = (at - begin) % PP_CSR_LANES;
        store(form, sums, lane,
              plus(form, load(form, sums, lane), summand(form, product, summands, at, suspect)));
    }
    for (size_t half = PP_CSR_LANES / 2; half > 0; half /= 2)
        for (size_t lane = 0; lane < half; lane++)
            store(form, sums, lane,
                  plus(form, load(form, sums, lane), load(form, sums, lane + half)));
    return load(form, sums, 0);
}

PP_GENERIC void multiply_tile(struct form form, const struct pp_csr_product *product, size_t index)
{
    const struct pp_csr_tile tile = pp_csr_tile_at(product, index);
    const size_t open_row = tile.first_row + tile.ended_rows;
    bool suspect = pp_csr_skips_rows(product, index, &tile);
    uint64_t offset = pp_load(product->offsets, tile.first_row, form.index_bytes);
    size_t begin = pp_csr_place(&tile, offset);
    for (size_t row = tile.first_row; row <= open_row; row++) {
        const uint64_t following =
            row == open_row ? UINT64_MAX : pp_load(product->offsets, row + 1, form.index_bytes);
        const size_t end = pp_csr_place(&tile, following);
        suspect |= offset > following;
        offset = following;
        const struct value sum =
            total(form, product, TERMS, tile.first_entry + begin, tile.first_entry + end, &suspect);
        if (row == open_row)
            store(form, product->carries, index, sum);
        else
            store(form, product->y, row,
                  product->accumulate ? plus(form, load(form, product->y, row), sum) : sum);
        begin = end;
    }
    if (suspect)
        pp_csr_check_tile(product, index, 0, 1);
}

PP_GENERIC void multiply_tiles(size_t bytes, bool is_float, const struct job *job, size_t task)
{
    const struct pp_csr_product product = *job->product; /* which no store can then alias */
    const size_t end = pp_part_begin(product.tiles, job->tasks, task + 1);
    for (size_t tile = pp_part_begin(product.tiles, job->tasks, task); tile < end; tile++) {
        if (product.index_bytes == 4)
            multiply_tile((struct form){bytes, is_float, 4}, &product, tile);
        else
            multiply_tile((struct form){bytes, is_float, 8}, &product, tile);
    }
}

static void split_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const struct pp_csr_product *product = job->product;
    const size_t end = pp_part_begin(product->tiles + 1, job->tasks, task + 1);
    for (size_t tile = pp_part_begin(product->tiles + 1, job->tasks, task); tile < end; tile++)
        product->first_rows[tile] = pp_csr_rows_before(product, tile);
}

static void multiply_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const bool is_float = job->type.format != PP_WHOLE;
    if (job->type.bytes == 4 && is_float)
        multiply_tiles(4, true, job, task);
    else if (job->type.bytes == 4)
        multiply_tiles(4, false, job, task);
    else if (is_float)
        multiply_tiles(8, true, job, task);
    else
        multiply_tiles(8, false, job, task);
}

static void fix_up_rows(void *argument, size_t task, size_t unused)
{
    (void)task;
    (void)unused;
    const struct job *job = argument;
    const struct pp_csr_product *product = job->product;
    const struct form form = {job->type.bytes, job->type.format != PP_WHOLE, product->index_bytes};
    for (size_t tile = 1; tile < product->tiles; tile++) {
        const size_t first = pp_csr_first_carry(product, tile);
        const size_t row = product->first_rows[tile];
        if (first < tile)
            store(form, product->y, row,
                  plus(form, load(form, product->y, row),
                       total(form, product, CARRIES, first, tile, NULL)));
    }
}

static size_t threads_for(const struct pp_csr_plan *plan, size_t steps)
{
    return pp_host_threads(plan->base.context, steps, PP_CSR_THREAD_STEPS);
}

static parprim_status run(const struct pp_csr_plan *plan, struct pp_csr_product *product,
                          void *stream)
{
    (void)stream;
    const size_t threads = threads_for(plan, product->count + product->rows);
    struct job job = {product, pp_number_of(plan->type), pp_tasks_for(threads)};
    pp_csr_check_ends(product);
    pp_parallel(threads, job.tasks, split_part, &job);
    pp_parallel(threads, job.tasks, multiply_part, &job);
    pp_parallel(1, 1, fix_up_rows, &job); /* for the default floating-point mode */
    return PARPRIM_OK;
}

parprim_status pp_host_plan_csr(struct pp_csr_plan *plan)
{
    plan->run = run;
    pp_host_prepare(&plan->base, "merge path over entries and rows",
                    threads_for(plan, plan->base.max_count + plan->max_rows));
    return PARPRIM_OK;
}
