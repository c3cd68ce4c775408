/* Runs any scan, or reduce by key, beside its reference. */
#include "tests/scan/segmented_trial.h"

#include "tests/support/inputs.h"
#include "tests/support/random.h"
#include "tests/support/refusal.h"

#include <inttypes.h>

enum { INITIAL, TOTAL, COUNT_OUT, SCALARS };

struct rig rig_create(const struct backend *backend)
{
    return (struct rig){.backend = backend,
                        .out = buffer_create(backend, "out"),
                        .in = buffer_create(backend, "in"),
                        .heads = buffer_create(backend, "the flags, keys or offsets"),
                        .keys_out = buffer_create(backend, "keys_out"),
                        .scalars = buffer_create(backend, "initial, total_out and count_out"),
                        .count_source = buffer_create(backend, "the count source"),
                        .workspace = buffer_create(backend, "workspace"),
                        .cuts = buffer_create(backend, "cuts"),
                        .packed_in = buffer_create(backend, "packed in"),
                        .packed_out = buffer_create(backend, "packed out")};
}

static size_t pick(struct rig *rig, size_t limit)
{
    return random_below(&rig->seed, limit);
}

void rig_unplan(struct rig *rig)
{
    buffer_check_guards(&rig->workspace);
    MUST(parprim_plan_destroy(rig->plan));
    rig->plan = NULL;
}

static size_t max_segments(size_t count)
{
    return 2 * count + 4;
}

void rig_plan(struct rig *rig, enum call call, struct reduction how, parprim_type key,
              size_t max_count, unsigned flags)
{
    parprim_context *context = rig->backend->context;
    parprim_plan **plan = &rig->plan;
    const parprim_type out = how.out->id;
    const bool wide = pick(rig, 2);
    rig_unplan(rig);
    flags |= (pick(rig, 2) ? PARPRIM_EXTERNAL_WORKSPACE : 0) |
             (pick(rig, 2) ? PARPRIM_FINITE_IDENTITY : 0);
    if (call == FLAGGED) {
        key = wide ? PARPRIM_U32 : PARPRIM_U8;
        MUST(parprim_plan_scan_flagged(context, plan, out, how.op, max_count,
                                       flags | (wide ? PARPRIM_BOOL_32 : 0)));
    } else if (call == SEGMENTS) {
        key = wide ? PARPRIM_U64 : PARPRIM_U32;
        MUST(parprim_plan_scan_segments(context, plan, out, how.op, max_count,
                                        max_segments(max_count),
                                        flags | (wide ? PARPRIM_INDEX_64 : 0)));
    } else if (call == BY_KEY) {
        MUST(parprim_plan_scan_by_key(context, plan, key, out, how.op, max_count, flags));
    } else if (call == REDUCE_BY_KEY) {
        flags &= ~(unsigned)(PARPRIM_EXCLUSIVE | PARPRIM_BACKWARD);
        MUST(parprim_plan_reduce_by_key(context, plan, key, out, how.in->id, how.op, max_count,
                                        flags));
    } else if (call == PLAIN) {
        MUST(parprim_plan_scan_widening(context, plan, out, how.in->id, how.op, max_count, flags));
    }
    rig->call = call;
    rig->head_type = &types[key];
    rig->scan = (struct segmented_scan){how, flags, .is_plain = call == PLAIN && how.out == how.in};
}

static size_t next_length(struct rig *rig, enum lengths lengths, size_t count)
{
    static const size_t limits[] = {[ONES] = 1, [TINY] = 7, [MEDIUM] = 300};
    if (lengths <= MEDIUM)
        return 1 + pick(rig, limits[lengths]);
    if (lengths == ZIPF_LENGTHS)
        return random_zipf(&rig->seed, count / 4 + 1);
    return lengths == LONG ? 1 + pick(rig, count + 1) : count;
}

/* Half of the time, rows suit vector accesses. Their plan fits the shape, so it is made here. */
static size_t plan_rows(struct rig *rig, size_t count, enum lengths lengths)
{
    const struct reduction *how = &rig->scan.how;
    const size_t unit = pick(rig, 2) && lengths != ONES ? 4 : 1;
    rig->length = (next_length(rig, lengths, count) + unit - 1) / unit * unit;
    if (rig->length > count)
        rig->length = count;
    rig->pitch = rig->length + pick(rig, 4) * unit;
    const size_t rows = count ? count / rig->length : 0;
    rig_unplan(rig);
    MUST(parprim_plan_scan_rows(rig->backend->context, &rig->plan, how->out->id, how->op,
                                rig->length, rows, rig->scan.flags));
    return rows * rig->length;
}

void rig_fill(struct rig *rig, size_t count, enum lengths lengths)
{
    struct segmented_scan *scan = &rig->scan;
    const struct reduction *how = &scan->how;
    tap_label("call %d, %s of %s into %s, flags 0x%x, count %zu, lengths %d, seed %" PRIu64,
              (int)rig->call, op_names[how->op], how->in->name, how->out->name, scan->flags, count,
              (int)lengths, rig->seed);
    if (rig->call == ROWS)
        count = plan_rows(rig, count, lengths);
    else
        rig->length = rig->pitch = count;
    const bool has_margins = rig->call == SEGMENTS && pick(rig, 2);
    scan->count = count;
    scan->begin = has_margins ? pick(rig, count / 3 + 1) : 0;
    scan->end = count - (has_margins ? pick(rig, count / 3 + 1) : 0);

    uint8_t *cuts = memset(buffer_resize(&rig->cuts, 1, count + 1), 0, count + 1);
    for (size_t i = scan->begin; i < scan->end && rig->call != PLAIN;) {
        cuts[i] = i > scan->begin;
        i += rig->call == ROWS ? rig->length : next_length(rig, lengths, count);
    }
    if (rig->call == SEGMENTS || (rig->call == FLAGGED && count > 0))
        cuts[scan->begin] = pick(rig, 3) == 0;
    if (rig->call == SEGMENTS)
        cuts[scan->end] = pick(rig, 3) == 0;
    scan->cuts = cuts;
    fill_scan_input(how->in, how->op, scan->flags,
                    buffer_resize(&rig->packed_in, how->in->bytes, count), count,
                    random_next(&rig->seed));
}

/* A set flag has any one bit. */
static void make_flags(struct rig *rig)
{
    const size_t bytes = rig->head_type->bytes;
    void *flags = buffer_resize(&rig->heads, bytes, rig->scan.count);
    for (size_t i = 0; i < rig->scan.count; i++)
        set_item(flags, bytes, i, rig->scan.cuts[i] ? 1U << pick(rig, 8 * bytes) : 0);
}

/* Neighbouring runs differ in one bit. Those of floats are zeros or NaNs with varying bits. */
static void make_keys(struct rig *rig)
{
    const struct type *type = rig->head_type;
    const size_t bytes = word_bytes(type);
    const size_t words = type->bytes / bytes;
    void *keys = buffer_resize(&rig->heads, type->bytes, rig->scan.count);
    uint64_t key[2] = {0};
    for (size_t i = 0, run = 0; i < rig->scan.count; i++) {
        run += rig->scan.cuts[i];
        if (is_float(type)) {
            const uint64_t one = float_bits(type, 1);
            const uint64_t tied = run % 4 ? type->infinity + 1 + i % 5 : 0;
            const uint64_t others[] = {one, type->sign | one, type->infinity};
            key[0] = run % 8 == 4 ? others[1]
                     : run % 2    ? others[run % 4 / 3 * 2]
                                  : tied | (i % 3 ? type->sign : 0);
        } else if (rig->scan.cuts[i]) {
            key[pick(rig, words)] ^= (uint64_t)1 << pick(rig, 8 * bytes);
        }
        for (size_t word = 0; word < words; word++)
            set_item(keys, bytes, i * words + word, key[word]);
    }
}

/* Some offsets come twice, which makes empty segments. */
static void make_offsets(struct rig *rig)
{
    const struct segmented_scan *scan = &rig->scan;
    const size_t bytes = rig->head_type->bytes;
    void *offsets = buffer_resize(&rig->heads, bytes, max_segments(scan->count) + 1);
    size_t written = 0;
    set_item(offsets, bytes, written++, scan->begin);
    for (size_t i = scan->begin; i <= scan->end; i++)
        for (size_t copies = scan->cuts[i] ? 1 + !pick(rig, 4) : 0; copies > 0; copies--)
            set_item(offsets, bytes, written++, i);
    set_item(offsets, bytes, written++, scan->end);
    for (size_t i = 0; rig->wrong_offsets && i < written; i++)
        if (pick(rig, 2))
            set_item(offsets, bytes, i,
                     pick(rig, 2 * scan->count) - (pick(rig, 5) ? 0 : scan->count));
    if (rig->wrong_offsets) /* in case the others left them right */
        set_item(offsets, bytes, pick(rig, written), scan->count + 1);
    rig->heads.count = written;
}

static size_t shift_for(struct rig *rig, size_t item_bytes)
{
    return pick(rig, 3) ? 0 : pick(rig, 16) * item_bytes;
}

/* Puts the items from `begin` up to `end` into their rows, and leaves the rest. */
static void spread(const struct rig *rig, struct buffer *to, const struct buffer *from,
                   size_t begin, size_t end)
{
    for (size_t i = begin; i < end; i += rig->length)
        memcpy(buffer_item(to, i / rig->length * rig->pitch + i % rig->length),
               buffer_item(from, i),
               (end - i < rig->length ? end - i : rig->length) * to->item_bytes);
}

static void *poison_on_host(struct buffer *buffer, size_t item_bytes, size_t count)
{
    return memset(buffer_resize(buffer, item_bytes, count), POISON, item_bytes * count);
}

static void run(struct rig *rig, void *out, const void *in, uint64_t *count_out, size_t count)
{
    parprim_plan *plan = rig->plan;
    void *stream = rig->backend->stream;
    const struct type *key = rig->head_type;
    if (rig->scan.flags & PARPRIM_EXTERNAL_WORKSPACE)
        buffer_lend(&rig->workspace, plan, rig->seed);
    if (rig->call == PLAIN) {
        MUST(parprim_scan(plan, out, in, count, stream));
        return;
    }
    if (rig->call == ROWS) {
        MUST(parprim_scan_rows(plan, out, in, rig->length, count ? count / rig->length : 0,
                               rig->pitch, stream));
        return;
    }
    const void *heads = buffer_send(&rig->heads, shift_for(rig, word_bytes(key)));
    if (rig->call == FLAGGED)
        MUST(parprim_scan_flagged(plan, out, in, heads, count, stream));
    else if (rig->call == BY_KEY)
        MUST(parprim_scan_by_key(plan, out, heads, in, count, stream));
    else if (rig->wrong_offsets)
        DATA_FAULT(rig->backend,
                   parprim_scan_segments(plan, out, in, heads, count, rig->heads.count - 1, stream),
                   "offsets");
    else if (rig->call == SEGMENTS)
        MUST(parprim_scan_segments(plan, out, in, heads, count, rig->heads.count - 1, stream));
    else
        MUST(parprim_reduce_by_key(plan,
                                   buffer_poison(&rig->keys_out, shift_for(rig, word_bytes(key))),
                                   out, count_out, heads, in, count, stream));
    buffer_expect(&rig->heads);
}

static void maybe_lower_count(struct rig *rig)
{
    struct segmented_scan *scan = &rig->scan;
    const uint64_t *source = NULL;
    if (rig->call == SEGMENTS || rig->call == ROWS)
        return;
    if (pick(rig, 4) == 0) {
        const uint64_t sources[] = {0, scan->count / 2, scan->count / 8192 * 8192,
                                    (uint64_t)1 << 32};
        const uint64_t lower = sources[pick(rig, LENGTH(sources))];
        source = buffer_send_count(&rig->count_source, lower);
        scan->count = scan->end = lesser(lower, scan->count);
        rig->cuts.items[scan->end] = 0;
    }
    MUST(parprim_plan_set_count_source(rig->plan, source));
}

static size_t list_runs(struct rig *rig)
{
    size_t runs = 0;
    for (size_t i = 0; i < rig->scan.count; i++) {
        if (i == 0 || rig->scan.cuts[i])
            copy_item(rig->keys_out.items, runs++, rig->heads.items, i, rig->heads.item_bytes);
        copy_item(rig->out.items, runs - 1, rig->packed_out.items, i, rig->out.item_bytes);
    }
    return runs;
}

/* Sends the scalars, and notes the initial value for the reference. Returns where the total goes.
 */
static size_t set_carry(struct rig *rig, uint64_t *initial, uint64_t **scalars)
{
    const struct reduction *how = &rig->scan.how;
    const struct type *type = reference_accumulator(how->out);
    const bool carries = rig->call != ROWS && rig->call != REDUCE_BY_KEY;
    const size_t total_at = carries ? pick(rig, 3) : COUNT_OUT;
    fill_keys(type, NORMAL, initial, 1, random_next(&rig->seed));
    memcpy(poison_on_host(&rig->scalars, sizeof *initial, SCALARS), initial, type->bytes);
    *scalars = buffer_send(&rig->scalars, 0);
    rig->scan.initial = carries && pick(rig, 2) ? initial : NULL;
    if (carries) {
        MUST(parprim_plan_set_initial(rig->plan, rig->scan.initial ? *scalars : NULL));
        MUST(parprim_plan_set_total_out(rig->plan, total_at <= TOTAL ? *scalars + total_at : NULL));
    }
    return total_at;
}

void rig_check(struct rig *rig)
{
    struct segmented_scan *scan = &rig->scan;
    const struct reduction *how = &scan->how;
    const struct type *carry_type = reference_accumulator(how->out);
    const size_t count = scan->count;
    const size_t span = count ? (count / rig->length - 1) * rig->pitch + rig->length : 0;
    const bool in_place = how->out == how->in && rig->call != REDUCE_BY_KEY && pick(rig, 2);
    if (rig->call == FLAGGED)
        make_flags(rig);
    else if (rig->call == SEGMENTS)
        make_offsets(rig);
    else if (rig->call == BY_KEY || rig->call == REDUCE_BY_KEY)
        make_keys(rig);
    poison_on_host(&rig->keys_out, rig->head_type->bytes, rig->call == REDUCE_BY_KEY ? count : 0);
    poison_on_host(&rig->in, how->in->bytes, span);
    poison_on_host(&rig->out, how->out->bytes, span);
    spread(rig, in_place ? &rig->out : &rig->in, &rig->packed_in, 0, count);
    maybe_lower_count(rig);

    uint64_t initial = 0;
    uint64_t *scalars = NULL;
    const size_t total_at = set_carry(rig, &initial, &scalars);
    void *out = buffer_send(&rig->out, shift_for(rig, how->out->bytes));
    const void *in = buffer_send(&rig->in, shift_for(rig, how->in->bytes));
    run(rig, out, in_place ? out : in, scalars + COUNT_OUT, count);
    buffer_expect(&rig->in);

    const uint64_t total = reference_segmented_scan(
        scan, poison_on_host(&rig->packed_out, how->out->bytes, count), rig->packed_in.items);
    scan->initial = NULL;
    if (rig->wrong_offsets) {
        array_get(&rig->out.array, "out");
        return;
    }
    if (total_at <= TOTAL)
        memcpy(buffer_item(&rig->scalars, total_at), &total, carry_type->bytes);
    if (rig->call == REDUCE_BY_KEY) {
        set_item(rig->scalars.items, sizeof total, COUNT_OUT, list_runs(rig));
        buffer_expect(&rig->keys_out);
    } else {
        spread(rig, &rig->out, &rig->packed_out, scan->begin, scan->end);
    }
    array_expect_values(&rig->out.array, "out", rig->out.items, how->out, span, NULL);
    array_expect_values(&rig->scalars.array, rig->scalars.name, rig->scalars.items, carry_type,
                        SCALARS * sizeof total / carry_type->bytes, NULL);
}
