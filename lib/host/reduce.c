/* Reductions on the CPU, bracketed as doc/reduce.md lays down. Items become words of 4 or 8 bytes,
 * through a buffer if they are not such already, so the loops are compiled only for those. */
#include "lib/reduce.h"

#include "lib/host/host.h"
#include "lib/host/rules.h"
#include "lib/pairs.h"

enum {
    FAN = PP_REDUCE_FAN,
    BUFFER_WORDS = 256, /* divides every row */
    COLUMN_BYTES = 2 * PP_REDUCE_ROW_BYTES
};

/* What an instance is compiled for. */
struct form {
    size_t bytes;
    enum rule rule;
    bool rounds;
};

/* Items of a type, or words as they are in the workspace. */
struct source {
    const char *items;
    size_t count;
    parprim_type type;
    bool holds_words;
};

struct job {
    const struct pp_reduce_plan *plan;
    const struct pp_reduce_arrays *arrays;
    struct form form;
    uint64_t flip, neutral;
    struct source in;
    void *totals; /* of the tiles or units of `in` */
    size_t tasks;
};

/* Calls function(the form as a constant, ...). */
#define WITH_RULE(known, bytes, function, ...)                                                     \
    ((known).rounds && (known).rule == ADD                                                         \
         ? function((struct form){bytes, ADD, true}, __VA_ARGS__)                                  \
     : (known).rounds           ? function((struct form){bytes, MULTIPLY, true}, __VA_ARGS__)      \
     : (known).rule == ADD      ? function((struct form){bytes, ADD, false}, __VA_ARGS__)          \
     : (known).rule == MULTIPLY ? function((struct form){bytes, MULTIPLY, false}, __VA_ARGS__)     \
     : (known).rule == AND      ? function((struct form){bytes, AND, false}, __VA_ARGS__)          \
     : (known).rule == OR       ? function((struct form){bytes, OR, false}, __VA_ARGS__)           \
     : (known).rule == XOR      ? function((struct form){bytes, XOR, false}, __VA_ARGS__)          \
                                : function((struct form){bytes, LEAST, false}, __VA_ARGS__))
#define WITH_FORM(known, ...)                                                                      \
    ((known).bytes == 8 ? WITH_RULE(known, 8, __VA_ARGS__) : WITH_RULE(known, 4, __VA_ARGS__))

PP_GENERIC uint64_t combine(struct form form, uint64_t a, uint64_t b)
{
    if (!form.rounds)
        return pp_apply_rule(form.rule, a, b);
    if (form.bytes == 4) {
        const float x = pp_float_of((uint32_t)a);
        const float y = pp_float_of((uint32_t)b);
        return pp_bits_of(form.rule == ADD ? x + y : x * y);
    }
    union {
        uint64_t bits;
        double value;
    } x = {a}, y = {b};
    x.value = form.rule == ADD ? x.value + y.value : x.value * y.value;
    return x.bits;
}

PP_GENERIC void extend(void *restrict words, size_t word_bytes, const void *restrict items,
                       size_t item_bytes, size_t count, uint64_t flip, uint64_t sign)
{
    for (size_t i = 0; i < count; i++)
        pp_store(words, i, word_bytes, (pp_load(items, i, item_bytes) ^ flip ^ sign) - sign);
}

PP_GENERIC void convert_integers(const struct job *job, void *words, size_t word_bytes,
                                 const void *items, parprim_type type, size_t count)
{
    const size_t bytes = pp_types[type].bytes;
    const uint64_t sign =
        job->form.rule == ADD && pp_types[type].is_signed ? pp_sign_bit(bytes) : 0;
    if (bytes == 1)
        extend(words, word_bytes, items, 1, count, job->flip, sign);
    else if (bytes == 2)
        extend(words, word_bytes, items, 2, count, job->flip, sign);
    else if (bytes == 4)
        extend(words, word_bytes, items, 4, count, job->flip, sign);
    else
        extend(words, word_bytes, items, 8, count, job->flip, sign);
}

PP_GENERIC void rank_floats(void *words, const void *items, size_t bytes, size_t count,
                            uint64_t flip)
{
    const uint64_t infinity = pp_types[bytes == 8 ? PARPRIM_F64 : PARPRIM_F32].infinity;
    for (size_t i = 0; i < count; i++)
        pp_store(words, i, bytes, pp_float_rank(pp_load(items, i, bytes), bytes, infinity, flip));
}

/* Never for sums or products of F32 or F64, whose items are words already. */
static void convert_floats(const struct job *job, void *words, const void *items, parprim_type type,
                           size_t count)
{
    if (type == PARPRIM_F64) {
        rank_floats(words, items, 8, count, job->flip);
        return;
    }
    if (type == PARPRIM_F16)
        for (size_t i = 0; i < count; i++)
            pp_store(words, i, 4, pp_bits_of(pp_widen_f16((uint32_t)pp_load(items, i, 2))));
    else if (type == PARPRIM_BF16)
        for (size_t i = 0; i < count; i++)
            pp_store(words, i, 4, pp_load(items, i, 2) << 16);
    if (type == PARPRIM_F32 || !job->form.rounds)
        rank_floats(words, type == PARPRIM_F32 ? items : words, 4, count, job->flip);
}

/* The words of up to BUFFER_WORDS items from `first` on, in `buffer` or where they are. */
static const void *words_of(const struct job *job, uint64_t *buffer, const struct source *source,
                            size_t first, size_t count)
{
    if (source->holds_words)
        return source->items + first * job->form.bytes;
    const char *items = source->items + first * pp_types[source->type].bytes;
    if (pp_types[source->type].is_float)
        convert_floats(job, buffer, items, source->type, count);
    else if (job->form.bytes == 8)
        convert_integers(job, buffer, 8, items, source->type, count);
    else
        convert_integers(job, buffer, 4, items, source->type, count);
    return buffer;
}

static struct source source_of_items(const struct job *job, const void *items, parprim_type type,
                                     size_t count)
{
    return (struct source){items, count, type,
                           pp_types[type].bytes == job->form.bytes && job->form.rule != LEAST};
}

static struct source source_of_words(const void *words, size_t count)
{
    return (struct source){words, count, .holds_words = true};
}

static void store_total(const struct job *job, size_t at, uint64_t total)
{
    const parprim_type type = job->plan->out;
    uint64_t bits = total ^ job->flip;
    if (pp_types[type].is_float && !job->form.rounds)
        bits = pp_float_as_signed(bits, job->form.bytes);
    if (type == PARPRIM_F16)
        bits = pp_narrow_f16((uint32_t)bits);
    else if (type == PARPRIM_BF16)
        bits = pp_narrow_bf16((uint32_t)bits);
    pp_store(job->arrays->out, at, pp_types[type].bytes, bits);
}

/* A float sum starts from -0, which changes nothing that is added to it, but shows +0. */
static uint64_t total_of_nothing(const struct job *job)
{
    return job->form.rule == ADD ? 0 : job->neutral;
}

/* A burst of fixed length, which compilers turn into vectors at any level of optimisation. */
PP_GENERIC void combine_rows_as(struct form form, char *restrict row, const char *restrict other,
                                size_t count)
{
    const size_t bytes = form.bytes;
    const size_t places = PP_LINE_BYTES / bytes;
    for (; count >= places; count -= places, row += PP_LINE_BYTES, other += PP_LINE_BYTES)
        for (size_t i = 0; i < places; i++)
            pp_store(row, i, bytes,
                     combine(form, pp_load(row, i, bytes), pp_load(other, i, bytes)));
    for (size_t i = 0; i < count; i++)
        pp_store(row, i, bytes, combine(form, pp_load(row, i, bytes), pp_load(other, i, bytes)));
}

static void combine_rows(const struct job *job, void *restrict row, const void *restrict other,
                         size_t count)
{
    WITH_FORM(job->form, combine_rows_as, row, other, count);
}

PP_GENERIC uint64_t chain_as(struct form form, uint64_t total, const void *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        total = combine(form, total, pp_load(words, i, form.bytes));
    return total;
}

static uint64_t chain(const struct job *job, uint64_t total, const struct source *source,
                      size_t begin, size_t end)
{
    uint64_t buffer[2 * FAN];
    const void *words = words_of(job, buffer, source, begin, end - begin);
    return WITH_FORM(job->form, chain_as, total, words, end - begin);
}

static uint64_t total_of_tile(const struct job *job, const struct source *source, size_t begin,
                              size_t end)
{
    const size_t bytes = job->form.bytes;
    const size_t item_bytes = source->holds_words ? bytes : pp_types[source->type].bytes;
    const size_t columns_of_order = job->form.rounds ? PP_REDUCE_ROW_BYTES / item_bytes : 1;
    const size_t width = pp_max(columns_of_order, BUFFER_WORDS);
    _Alignas(PP_LINE_BYTES) char columns[COLUMN_BYTES];
    uint64_t buffer[BUFFER_WORDS];
    for (size_t i = 0; i < width; i++)
        pp_store(columns, i, bytes, job->neutral);
    for (size_t first = begin; first < end; first += BUFFER_WORDS) {
        const size_t count = pp_min(end - first, BUFFER_WORDS);
        combine_rows(job, columns + (first - begin) % width * bytes,
                     words_of(job, buffer, source, first, count), count);
    }
    for (size_t half = width / 2; half > 0; half /= 2)
        combine_rows(job, columns, columns + half * bytes, half);
    return pp_load(columns, 0, bytes);
}

static void total_tile(void *argument, size_t tile, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const size_t items = pp_reduce_tile_items(job->plan);
    const size_t end = pp_min((tile + 1) * items, job->in.count);
    pp_store(job->totals, tile, job->form.bytes, total_of_tile(job, &job->in, tile * items, end));
}

static void finish_array(void *argument, size_t task, size_t unused)
{
    (void)task;
    (void)unused;
    const struct job *job = argument;
    const struct pp_reduce_plan *plan = job->plan;
    uint64_t total = total_of_tile(job, &job->in, 0, job->in.count);
    if (plan->initial) {
        const struct source initial = source_of_items(job, plan->initial, plan->accumulator, 1);
        total = chain(job, total, &initial, 0, 1);
    } else if (job->in.count == 0) {
        total = total_of_nothing(job);
    }
    store_total(job, 0, total);
}

static size_t first_least(const struct job *job, const struct source *source, size_t begin,
                          size_t end)
{
    const uint64_t least = total_of_tile(job, source, begin, end);
    uint64_t buffer[BUFFER_WORDS];
    for (size_t first = begin; first < end; first += BUFFER_WORDS) {
        const size_t count = pp_min(end - first, BUFFER_WORDS);
        const void *words = words_of(job, buffer, source, first, count);
        for (size_t i = 0; i < count; i++)
            if (pp_load(words, i, job->form.bytes) == least)
                return first + i;
    }
    return SIZE_MAX;
}

static void finish_to_index(void *argument, size_t task, size_t unused)
{
    (void)task;
    (void)unused;
    const struct job *job = argument;
    const struct pp_reduce_arrays *arrays = job->arrays;
    const size_t items = pp_reduce_tile_items(job->plan);
    const size_t bytes = pp_types[job->plan->in].bytes;
    const size_t tiles = pp_divide_up(job->in.count, items);
    const struct source tile_totals = source_of_words(job->totals, tiles);
    const size_t begin = tiles > 1 ? first_least(job, &tile_totals, 0, tiles) * items : 0;
    const size_t index = first_least(job, &job->in, begin, pp_min(begin + items, job->in.count));
    if (arrays->out && index != SIZE_MAX)
        pp_store(arrays->out, 0, bytes, pp_load(arrays->in, index, bytes));
    else if (arrays->out)
        store_total(job, 0, job->neutral);
    if (arrays->index_out)
        pp_store(arrays->index_out, 0, pp_index_bytes(&job->plan->base),
                 tiles ? index : UINT64_MAX);
}

static size_t threads_for(const struct pp_reduce_plan *plan, size_t count, size_t segments)
{
    const size_t bytes = count * pp_types[plan->in].bytes + segments * PP_REDUCE_SEGMENT_COST;
    return pp_host_threads(plan->base.context, bytes, PP_THREAD_BYTES);
}

static void reduce_array(struct job *job)
{
    const size_t tiles = pp_divide_up(job->in.count, pp_reduce_tile_items(job->plan));
    const bool to_index = job->plan->reduction == PP_REDUCE_TO_INDEX;
    if (tiles > 1)
        pp_parallel(threads_for(job->plan, job->in.count, 0), tiles, total_tile, job);
    if (tiles > 1 && !to_index)
        job->in = source_of_words(job->totals, tiles);
    /* Only tasks run in the default floating-point mode. */
    pp_parallel(1, 1, to_index ? finish_to_index : finish_array, job);
}

PP_GENERIC void total_units_as(struct form form, char *totals, const char *words, size_t units,
                               uint64_t neutral)
{
    for (size_t unit = 0; unit < units; unit++)
        pp_store(totals, unit, form.bytes,
                 chain_as(form, neutral, words + unit * FAN * form.bytes, FAN));
}

static void total_units(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const size_t end = pp_part_begin(job->in.count / FAN, job->tasks, task + 1);
    uint64_t buffer[BUFFER_WORDS];
    for (size_t unit = pp_part_begin(job->in.count / FAN, job->tasks, task); unit < end;) {
        const size_t units = pp_min(end - unit, BUFFER_WORDS / FAN);
        const void *words = words_of(job, buffer, &job->in, unit * FAN, units * FAN);
        char *totals = (char *)job->totals + unit * job->form.bytes;
        WITH_FORM(job->form, total_units_as, totals, words, units, job->neutral);
        unit += units;
    }
}

static void build_pyramid(struct job job)
{
    while (job.in.count >= FAN) {
        const size_t threads = threads_for(job.plan, job.in.count, 0);
        job.tasks = pp_tasks_for(threads);
        pp_parallel(threads, job.tasks, total_units, &job);
        job.in = source_of_words(job.totals, job.in.count / FAN);
        job.totals = (char *)job.totals + pp_level_bytes(job.plan, job.in.count);
    }
}

static uint64_t total_of_range(const struct job *job, size_t begin, size_t end)
{
    struct source level = job->in;
    const char *above = job->totals;
    uint64_t total = job->neutral;
    while (pp_divide_up(begin, FAN) < end / FAN) {
        total = chain(job, total, &level, begin, pp_round_up(begin, FAN));
        total = chain(job, total, &level, end / FAN * FAN, end);
        begin = pp_divide_up(begin, FAN);
        end /= FAN;
        level = source_of_words(above, level.count / FAN);
        above += pp_level_bytes(job->plan, level.count);
    }
    return chain(job, total, &level, begin, end);
}

static void total_segments(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const struct pp_reduce_arrays *arrays = job->arrays;
    const size_t bytes = pp_index_bytes(&job->plan->base);
    const size_t last = pp_part_begin(arrays->segments, job->tasks, task + 1);
    for (size_t s = pp_part_begin(arrays->segments, job->tasks, task); s < last; s++) {
        const size_t begin = pp_load(arrays->offsets, s, bytes);
        const size_t end = pp_min(pp_load(arrays->offsets, s + 1, bytes), arrays->count);
        store_total(job, s, begin < end ? total_of_range(job, begin, end) : total_of_nothing(job));
    }
}

static void reduce_segments(struct job *job)
{
    const size_t threads = threads_for(job->plan, 0, job->arrays->segments);
    build_pyramid(*job);
    job->tasks = pp_tasks_for(threads);
    pp_parallel(threads, job->tasks, total_segments, job);
}

static uint64_t neutral_of(const struct pp_type_info *type, struct form form)
{
    if (form.rounds) /* 1 has the exponent of infinity without its top bit */
        return form.rule == ADD ? pp_sign_bit(form.bytes) : type->infinity & type->infinity >> 1;
    return pp_rule_identity(type->is_float ? LEAST_FLOAT : form.rule, type);
}

static parprim_status run(const struct pp_reduce_plan *plan, const struct pp_reduce_arrays *arrays,
                          void *stream)
{
    (void)stream;
    const struct pp_type_info *type = &pp_types[plan->accumulator];
    const enum rule rule = pp_rule_of(plan->op);
    struct job job = {
        .plan = plan,
        .arrays = arrays,
        .form = {plan->total_bytes, rule, type->is_float && rule != LEAST},
        .totals = plan->base.workspace,
    };
    if (rule == LEAST)
        job.flip = pp_order_flip(type->bytes, type->is_signed, plan->op == PARPRIM_MAX);
    job.neutral = neutral_of(type, job.form);
    job.in = source_of_items(&job, arrays->in, plan->in, pp_host_count(&plan->base, arrays->count));
    if (plan->reduction == PP_REDUCE_SEGMENTS)
        reduce_segments(&job);
    else
        reduce_array(&job);
    return PARPRIM_OK;
}

parprim_status pp_host_plan_reduce(struct pp_reduce_plan *plan)
{
    plan->run = run;
    pp_host_prepare(&plan->base,
                    plan->reduction == PP_REDUCE_SEGMENTS
                        ? "segmented reduce through a pyramid of totals"
                        : "reduce by totals of tiles",
                    threads_for(plan, plan->base.max_count, plan->max_segments));
    return PARPRIM_OK;
}
