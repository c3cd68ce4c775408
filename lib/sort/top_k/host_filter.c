/* Top-k of one row on the CPU, in one pass: a running threshold with radix select. A thread keeps
 * the keys below the threshold in a candidate buffer. Whenever that fills, a radix select lowers
 * the threshold and drops all but about k, in time linear in the buffer. */
#include "lib/sort/top_k/host.h"

#include "lib/sort/host_radix.h"

/* Tuning. */
enum {
    BLOCK = 16,    /* keys that are tested against the threshold at once */
    DIGIT_BITS = 6 /* of a pass that narrows the threshold */
};

/* A part's scratch memory has this, and then its arrays. Candidates are in the order of their
 * places, so a later key must be below the threshold, not equal to it, to displace one. */
struct candidates {
    uint64_t *codes;
    size_t *places;
    size_t count;
    size_t k;
    uint64_t threshold; /* once there are k candidates, at least k are not above it */
};

/* How many candidates may remain after pruning, and how many call for it. */
static size_t most_kept(size_t k)
{
    return k + k / 4 + BLOCK / 4;
}

static size_t prune_count(size_t k)
{
    return 3 * k + 2 * BLOCK;
}

static size_t capacity_for(size_t k, size_t length)
{
    return pp_min(prune_count(k), length) + BLOCK;
}

size_t pp_filter_scratch_bytes(size_t k, size_t length)
{
    return pp_round_up(sizeof(struct candidates) +
                           capacity_for(k, length) * (sizeof(uint64_t) + sizeof(size_t)),
                       PP_LINE_BYTES);
}

/* Sets the threshold by narrowing the range that holds the k-th code, a digit at a time, until at
 * most `most` codes are left. Returns how many equal to the threshold must stay. */
static size_t lower_threshold(struct candidates *candidates, size_t most)
{
    const uint64_t *codes = candidates->codes;
    const size_t count = candidates->count;
    struct pp_run range = {.low = UINT64_MAX};
    for (size_t i = 0; i < count; i++) {
        range.low = codes[i] < range.low ? codes[i] : range.low;
        range.high = codes[i] > range.high ? codes[i] : range.high;
    }
    size_t below = 0;
    for (size_t within = count; range.low < range.high && below + within > most;) {
        const uint64_t span = range.high - range.low;
        const unsigned shift = pp_bit_length(span >> DIGIT_BITS);
        size_t bins[1 << DIGIT_BITS] = {0};
        for (size_t i = 0; i < count; i++) {
            const uint64_t excess = codes[i] - range.low;
            bins[(excess >> shift) % PP_LENGTH(bins)] += excess <= span;
        }
        size_t digit = 0;
        while (below + bins[digit] < candidates->k)
            below += bins[digit++];
        within = bins[digit];
        pp_bound_to_digit(&range, shift, digit);
    }
    candidates->threshold = range.high;
    return range.low == range.high ? candidates->k - below : count;
}

static void prune(struct candidates *candidates, size_t most)
{
    if (candidates->count <= most)
        return;
    size_t ties = lower_threshold(candidates, most);
    const struct candidates before = *candidates;
    size_t kept = 0;
    for (size_t i = 0; i < before.count; i++) {
        const uint64_t code = before.codes[i];
        const bool tied = (code == before.threshold) & (ties > 0);
        before.codes[kept] = code;
        before.places[kept] = before.places[i];
        kept += (code < before.threshold) | tied;
        ties -= tied;
    }
    candidates->count = kept;
}

PP_GENERIC bool any_below(struct pp_key_form form, const struct pp_key_order *order,
                          const char *block, uint64_t threshold)
{
    __builtin_prefetch(block + PP_PREFETCH_BYTES);
    unsigned below = 0;
    for (size_t i = 0; i < BLOCK; i++)
        below += pp_is_less(pp_key_code(form, order, pp_load(block, i, form.bytes)), threshold,
                            form.bytes);
    return below > 0;
}

PP_GENERIC void add_keys(struct pp_key_form form, struct pp_key_order order,
                         struct candidates *candidates, const char *keys, size_t begin, size_t end,
                         bool all)
{
    uint64_t *codes = candidates->codes;
    size_t *places = candidates->places;
    const uint64_t threshold = candidates->threshold;
    size_t count = candidates->count;
    for (size_t i = begin; i < end; i++) {
        const uint64_t code = pp_key_code(form, &order, pp_load(keys, i, form.bytes));
        codes[count] = code;
        places[count] = i;
        count += all | (code < threshold);
    }
    candidates->count = count;
}

PP_GENERIC void select_keys(struct pp_key_form form, struct pp_key_order order,
                            struct candidates *candidates, const char *keys, size_t begin,
                            size_t end)
{
    const size_t full = prune_count(candidates->k);
    size_t next = pp_min(begin + full, end);
    candidates->count = 0;
    add_keys(form, order, candidates, keys, begin, next, true);
    while (next < end) {
        if (candidates->count >= full)
            prune(candidates, most_kept(candidates->k));
        const uint64_t threshold = candidates->threshold;
        while (end - next > BLOCK && !any_below(form, &order, keys + next * form.bytes, threshold))
            next += BLOCK;
        const size_t stop = pp_min(next + BLOCK, end);
        add_keys(form, order, candidates, keys, next, stop, false);
        next = stop;
    }
}

static void filter_part(void *argument, size_t part, size_t thread)
{
    (void)thread;
    const struct pp_selection *selection = argument;
    struct candidates *candidates = pp_scratch_of(selection, part);
    uint64_t *codes = (void *)(candidates + 1);
    *candidates = (struct candidates){
        codes, (void *)(codes + capacity_for(selection->k, selection->length)), .k = selection->k};
    PP_WITH_KEY_FORM(selection->form, select_keys, selection->order, candidates, selection->keys,
                     pp_part_begin(selection->length, selection->parts, part),
                     pp_part_begin(selection->length, selection->parts, part + 1))
    prune(candidates, selection->k);
}

/* Both are pruned, so they fit one buffer. */
static void join(struct candidates *candidates, const struct candidates *later)
{
    memcpy(candidates->codes + candidates->count, later->codes,
           later->count * sizeof *later->codes);
    memcpy(candidates->places + candidates->count, later->places,
           later->count * sizeof *later->places);
    candidates->count += later->count;
    prune(candidates, candidates->k);
}

static size_t last_in_order(const struct candidates *candidates)
{
    size_t last = 0;
    for (size_t i = 1; i < candidates->count; i++)
        last = candidates->codes[i] >= candidates->codes[last] ? i : last;
    return last;
}

void pp_filter_row(const struct pp_selection *selection)
{
    pp_each_part(selection, filter_part, (void *)selection);
    struct candidates *best = pp_scratch_of(selection, 0);
    for (size_t part = 1; part < selection->parts; part++)
        join(best, pp_scratch_of(selection, part));
    if (selection->call->kth_only)
        pp_store_selected(selection, 0, best->places + last_in_order(best), 1);
    else
        pp_store_selected(selection, 0, best->places, best->count);
}
