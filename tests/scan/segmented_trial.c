/* Runs any scan beside its reference. */
#include "tests/scan/segmented_trial.h"

#include <inttypes.h>

enum { INITIAL, TOTAL, NOWHERE, SCALARS }; /* where a total may go */

static size_t pick(struct segmented_trial *trial, size_t limit)
{
    return random_below(&trial->seed, limit);
}

static size_t max_segments(size_t count)
{
    return 2 * count + 4;
}

void segmented_plan(struct segmented_trial *trial, enum call call, struct reduction how,
                    parprim_type key, size_t max_count, unsigned flags)
{
    const parprim_type out = how.out->id;
    const bool wide = pick(trial, 2);
    drop_plan(&trial->plan);
    flags |= pick(trial, 2) ? PARPRIM_EXTERNAL_WORKSPACE : 0;
    flags |= pick(trial, 2) ? PARPRIM_FINITE_IDENTITY : 0;
    if (call == FLAGGED) {
        key = wide ? PARPRIM_U32 : PARPRIM_U8;
        PLAN(&trial->plan, parprim_plan_scan_flagged, out, how.op, max_count,
             flags | (wide ? PARPRIM_BOOL_32 : 0));
    } else if (call == SEGMENTS) {
        key = wide ? PARPRIM_U64 : PARPRIM_U32;
        PLAN(&trial->plan, parprim_plan_scan_segments, out, how.op, max_count,
             max_segments(max_count), flags | (wide ? PARPRIM_INDEX_64 : 0));
    } else if (call == BY_KEY) {
        PLAN(&trial->plan, parprim_plan_scan_by_key, key, out, how.op, max_count, flags);
    } else if (call == PLAIN) {
        PLAN(&trial->plan, parprim_plan_scan_widening, out, how.in->id, how.op, max_count, flags);
    }
    trial->call = call;
    trial->head_type = &types[key];
    trial->scan = (struct segmented_scan){
        how, flags, .is_plain = call == ROWS || (call == PLAIN && how.out == how.in)};
}

/* Half of the time, rows suit vector accesses. Their plan fits the shape, so it is made here. */
static size_t plan_rows(struct segmented_trial *trial, size_t count, enum lengths lengths)
{
    const struct reduction *how = &trial->scan.how;
    const size_t unit = pick(trial, 2) && lengths != ONES ? 4 : 1;
    trial->length = (segment_length(&trial->seed, lengths, count) + unit - 1) / unit * unit;
    if (trial->length > count)
        trial->length = count;
    trial->pitch = trial->length + pick(trial, 4) * unit;
    const size_t rows = count ? count / trial->length : 0;
    PLAN(&trial->plan, parprim_plan_scan_rows, how->out->id, how->op, trial->length, rows,
         trial->scan.flags);
    return rows * trial->length;
}

void segmented_fill(struct segmented_trial *trial, size_t count, enum lengths lengths)
{
    struct segmented_scan *scan = &trial->scan;
    const struct reduction *how = &scan->how;
    tap_label("call %d, %s of %s into %s, flags 0x%x, count %zu, lengths %d, seed %" PRIu64,
              (int)trial->call, op_names[how->op], how->in->name, how->out->name, scan->flags,
              count, (int)lengths, trial->seed);
    if (trial->call == ROWS)
        count = plan_rows(trial, count, lengths);
    else
        trial->length = trial->pitch = count;
    const bool has_margins = trial->call == SEGMENTS && pick(trial, 2);
    scan->count = count;
    scan->begin = has_margins ? pick(trial, count / 3 + 1) : 0;
    scan->end = count - (has_margins ? pick(trial, count / 3 + 1) : 0);

    uint8_t *cuts = memset(array_resize(&trial->cuts, 1, count + 1), 0, count + 1);
    for (size_t i = scan->begin; i < scan->end && trial->call != PLAIN;) {
        cuts[i] = i > scan->begin;
        i += trial->call == ROWS ? trial->length : segment_length(&trial->seed, lengths, count);
    }
    if (trial->call == SEGMENTS || (trial->call == FLAGGED && count > 0))
        cuts[scan->begin] = pick(trial, 3) == 0;
    if (trial->call == SEGMENTS)
        cuts[scan->end] = pick(trial, 3) == 0;
    scan->cuts = cuts;
    fill_scan_input(how->in, how->op, scan->flags,
                    array_resize(&trial->packed_in, how->in->bytes, count), count,
                    random_next(&trial->seed));
}

/* A set flag has any one bit. */
static void make_flags(struct segmented_trial *trial)
{
    const size_t bytes = trial->head_type->bytes;
    void *flags = array_resize(&trial->heads, bytes, trial->scan.count);
    for (size_t i = 0; i < trial->scan.count; i++)
        set_item(flags, bytes, i, trial->scan.cuts[i] ? 1U << pick(trial, 8 * bytes) : 0);
}

/* Some offsets come twice, which makes empty segments. */
static void make_offsets(struct segmented_trial *trial)
{
    const struct segmented_scan *scan = &trial->scan;
    const size_t bytes = trial->head_type->bytes;
    void *offsets = array_resize(&trial->heads, bytes, max_segments(scan->count) + 1);
    size_t written = 0;
    set_item(offsets, bytes, written++, scan->begin);
    for (size_t i = scan->begin; i <= scan->end; i++)
        for (size_t copies = scan->cuts[i] ? 1 + !pick(trial, 4) : 0; copies > 0; copies--)
            set_item(offsets, bytes, written++, i);
    set_item(offsets, bytes, written++, scan->end);
    for (size_t i = 0; trial->wrong_offsets && i < written; i++)
        if (pick(trial, 2))
            set_item(offsets, bytes, i,
                     pick(trial, 2 * scan->count) - (pick(trial, 5) ? 0 : scan->count));
    if (trial->wrong_offsets) /* in case the others left them right */
        set_item(offsets, bytes, pick(trial, written), scan->count + 1);
    trial->heads.count = written;
}

/* Puts the items from `begin` up to `end` into their rows, and leaves the rest. */
static void spread(const struct segmented_trial *trial, struct array *to, const struct array *from,
                   size_t begin, size_t end)
{
    for (size_t i = begin; i < end; i += trial->length)
        memcpy(array_item(to, i / trial->length * trial->pitch + i % trial->length),
               array_item(from, i),
               (end - i < trial->length ? end - i : trial->length) * to->item_bytes);
}

static void *poison_on_host(struct array *array, size_t item_bytes, size_t count)
{
    return memset(array_resize(array, item_bytes, count), POISON, item_bytes * count);
}

static void run(struct segmented_trial *trial, void *out, const void *in, size_t count)
{
    parprim_plan *plan = trial->plan;
    void *stream = case_stream();
    const struct type *key = trial->head_type;
    if (trial->scan.flags & PARPRIM_EXTERNAL_WORKSPACE)
        lend_workspace(plan, trial->seed);
    if (trial->call == PLAIN) {
        MUST(parprim_scan(plan, out, in, count, stream));
        return;
    }
    if (trial->call == ROWS) {
        MUST(parprim_scan_rows(plan, out, in, trial->length, count ? count / trial->length : 0,
                               trial->pitch, stream));
        return;
    }
    const void *heads = array_send(&trial->heads, random_shift(&trial->seed, word_bytes(key)));
    if (trial->call == FLAGGED)
        MUST(parprim_scan_flagged(plan, out, in, heads, count, stream));
    else if (trial->call == BY_KEY)
        MUST(parprim_scan_by_key(plan, out, heads, in, count, stream));
    else if (trial->wrong_offsets)
        DATA_FAULT(
            case_backend(),
            parprim_scan_segments(plan, out, in, heads, count, trial->heads.count - 1, stream),
            "offsets");
    else
        MUST(parprim_scan_segments(plan, out, in, heads, count, trial->heads.count - 1, stream));
    EXPECT_HOST_COPY(&trial->heads);
}

static void maybe_lower_count(struct segmented_trial *trial)
{
    struct segmented_scan *scan = &trial->scan;
    if (trial->call == SEGMENTS || trial->call == ROWS)
        return;
    if (pick(trial, 4) == 0) {
        const uint64_t lower = random_count_source(&trial->seed, scan->count);
        set_count_source(trial->plan, lower);
        scan->count = scan->end = lesser(lower, scan->count);
        trial->cuts.items[scan->end] = 0;
    } else {
        MUST(parprim_plan_set_count_source(trial->plan, NULL));
    }
}

/* Sends the scalars, and notes the initial value for the reference. Returns where the total goes.
 */
static size_t set_carry(struct segmented_trial *trial, uint64_t *initial)
{
    const struct reduction *how = &trial->scan.how;
    const struct type *type = reference_accumulator(how->out);
    const bool carries = trial->call != ROWS;
    const size_t total_at = carries ? pick(trial, 3) : NOWHERE;
    fill_keys(type, NORMAL, initial, 1, random_next(&trial->seed));
    memcpy(poison_on_host(&trial->scalars, sizeof *initial, SCALARS), initial, type->bytes);
    uint64_t *scalars = array_send(&trial->scalars, 0);
    trial->scan.initial = carries && pick(trial, 2) ? initial : NULL;
    if (carries) {
        MUST(parprim_plan_set_initial(trial->plan, trial->scan.initial ? scalars : NULL));
        MUST(
            parprim_plan_set_total_out(trial->plan, total_at <= TOTAL ? scalars + total_at : NULL));
    }
    return total_at;
}

void segmented_check(struct segmented_trial *trial)
{
    struct segmented_scan *scan = &trial->scan;
    const struct reduction *how = &scan->how;
    const struct type *carry_type = reference_accumulator(how->out);
    const size_t count = scan->count;
    const size_t span = count ? (count / trial->length - 1) * trial->pitch + trial->length : 0;
    const bool in_place = how->out == how->in && pick(trial, 2);
    if (trial->call == FLAGGED)
        make_flags(trial);
    else if (trial->call == SEGMENTS)
        make_offsets(trial);
    else if (trial->call == BY_KEY)
        fill_run_keys(trial->head_type, array_resize(&trial->heads, trial->head_type->bytes, count),
                      scan->cuts, count, &trial->seed);
    poison_on_host(&trial->in, how->in->bytes, span);
    poison_on_host(&trial->out, how->out->bytes, span);
    spread(trial, in_place ? &trial->out : &trial->in, &trial->packed_in, 0, count);
    maybe_lower_count(trial);

    uint64_t initial = 0;
    const size_t total_at = set_carry(trial, &initial);
    void *out = array_send(&trial->out, random_shift(&trial->seed, how->out->bytes));
    const void *in = array_send(&trial->in, random_shift(&trial->seed, how->in->bytes));
    run(trial, out, in_place ? out : in, count);
    EXPECT_HOST_COPY(&trial->in);

    const uint64_t total = reference_segmented_scan(
        scan, poison_on_host(&trial->packed_out, how->out->bytes, count), trial->packed_in.items);
    scan->initial = NULL;
    if (trial->wrong_offsets) {
        EXPECT_GUARDS(&trial->out);
        return;
    }
    if (total_at <= TOTAL)
        memcpy(array_item(&trial->scalars, total_at), &total, carry_type->bytes);
    spread(trial, &trial->out, &trial->packed_out, scan->begin, scan->end);
    EXPECT_VALUES(&trial->out, trial->out.items, how->out, span, NULL);
    EXPECT_VALUES(&trial->scalars, trial->scalars.items, carry_type,
                  SCALARS * sizeof total / carry_type->bytes, NULL);
}
