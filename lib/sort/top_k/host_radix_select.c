/* Top-k of one row on the CPU, for any k: a radix select that reads the keys once for each digit,
 * and once more to take them. Each part's histogram tells it where its items go, so they stay in
 * order. */
#include "lib/sort/top_k/host.h"

/* Tuning. */
enum {
    MIN_DIGIT_BITS = 4,
    MAX_DIGIT_BITS = 11,
    BLOCK = 256 /* places that are collected before they are stored */
};

struct part {
    size_t less, inside; /* its keys below the cut, and inside it */
    size_t less_before, inside_before;
    size_t bins[1 << MAX_DIGIT_BITS];
};

/* The cut has the codes that differ from `low` only in their lowest `open_bits`. Of its `inside`
 * keys, the k-th key is number `wanted`, from 1. */
struct select {
    const struct pp_selection *selection;
    struct pp_wide_code low;
    unsigned open_bits, digit_bits;
    size_t wanted, inside;
};

size_t pp_radix_select_scratch_bytes(void)
{
    return pp_round_up(sizeof(struct part), PP_LINE_BYTES);
}

static struct pp_wide_code high_end(const struct select *select)
{
    const unsigned bits = select->open_bits;
    return (struct pp_wide_code){select->low.low | pp_low_bits(bits),
                                 select->low.high | pp_low_bits(bits > 64 ? bits - 64 : 0)};
}

PP_GENERIC void count_keys(struct pp_key_form form, struct pp_key_order order,
                           const struct select *select, struct part *part, size_t begin, size_t end)
{
    const char *keys = select->selection->keys;
    const struct pp_wide_code low = select->low, high = high_end(select);
    const unsigned shift = select->open_bits - select->digit_bits;
    const uint64_t mask = pp_low_bits(select->digit_bits);
    size_t less = 0;
    for (size_t i = begin; i < end; i++) {
        const struct pp_wide_code code = pp_wide_code_at(form, &order, keys, i);
        const bool is_less = pp_comes_before(form, code, low);
        less += is_less;
        part->bins[(form.bytes > 8 && shift >= 64 ? code.high : code.low) >> shift % 64 & mask] +=
            !is_less & !pp_comes_before(form, high, code);
    }
    part->less = less;
}

static void count_part(void *argument, size_t number, size_t thread)
{
    (void)thread;
    const struct select *select = argument;
    const struct pp_selection *selection = select->selection;
    struct part *part = pp_scratch_of(selection, number);
    memset(part->bins, 0, sizeof *part->bins << select->digit_bits);
    PP_WITH_KEY_FORM(selection->form, count_keys, selection->order, select, part,
                     pp_part_begin(selection->length, selection->parts, number),
                     pp_part_begin(selection->length, selection->parts, number + 1))
}

static void narrow_cut(struct select *select)
{
    const struct pp_selection *selection = select->selection;
    uint64_t digit = 0;
    for (;; digit++) {
        select->inside = 0;
        for (size_t i = 0; i < selection->parts; i++) {
            struct part *part = pp_scratch_of(selection, i);
            part->inside = part->bins[digit];
            part->inside_before = select->inside;
            select->inside += part->inside;
        }
        if (select->wanted <= select->inside)
            break;
        select->wanted -= select->inside;
        for (size_t i = 0; i < selection->parts; i++) {
            struct part *part = pp_scratch_of(selection, i);
            part->less += part->inside;
        }
    }
    for (size_t i = 0, less = 0; i < selection->parts; i++) {
        struct part *part = pp_scratch_of(selection, i);
        part->less_before = less;
        less += part->less;
    }
    select->open_bits -= select->digit_bits;
    *(select->open_bits >= 64 ? &select->low.high : &select->low.low) |= digit
                                                                         << select->open_bits % 64;
}

/* Takes the keys inside the cut whose numbers, from 0, are from `first` up to `wanted`. */
PP_GENERIC void take_keys(struct pp_key_form form, struct pp_key_order order,
                          const struct select *select, const struct part *part, size_t begin,
                          size_t end)
{
    const struct pp_selection *selection = select->selection;
    const struct pp_wide_code low = select->low, high = high_end(select);
    const bool takes_less = !selection->call->kth_only;
    const size_t wanted = select->wanted, first = takes_less ? 0 : wanted - 1;
    size_t number = part->inside_before;
    size_t slot = takes_less ? part->less_before + pp_min(number, wanted) : 0;
    for (size_t block = begin; block < end; block += BLOCK) {
        size_t places[BLOCK], count = 0;
        for (size_t i = block; i < pp_min(block + BLOCK, end); i++) {
            const struct pp_wide_code code = pp_wide_code_at(form, &order, selection->keys, i);
            const bool is_less = pp_comes_before(form, code, low);
            const bool is_inside = !is_less & !pp_comes_before(form, high, code);
            places[count] = i;
            count += (is_less & takes_less) | (is_inside & (number - first < wanted - first));
            number += is_inside;
        }
        pp_store_selected(selection, slot, places, count);
        slot += count;
    }
}

static void take_part(void *argument, size_t number, size_t thread)
{
    (void)thread;
    const struct select *select = argument;
    const struct pp_selection *selection = select->selection;
    const struct part *part = pp_scratch_of(selection, number);
    if (selection->call->kth_only && select->wanted - 1 - part->inside_before >= part->inside)
        return;
    PP_WITH_KEY_FORM(selection->form, take_keys, selection->order, select, part,
                     pp_part_begin(selection->length, selection->parts, number),
                     pp_part_begin(selection->length, selection->parts, number + 1))
}

void pp_radix_select_row(const struct pp_selection *selection)
{
    const unsigned most_bits =
        (unsigned)pp_clamp(pp_bit_length(selection->length / 4), MIN_DIGIT_BITS, MAX_DIGIT_BITS);
    struct select select = {selection, .open_bits = (unsigned)(8 * selection->form.bytes),
                            .wanted = selection->k};
    do {
        /* No digit spans both words of a code. */
        select.digit_bits = (unsigned)pp_min(most_bits, (select.open_bits - 1) % 64 + 1);
        pp_each_part(selection, count_part, &select);
        narrow_cut(&select);
    } while (select.open_bits > 0 &&
             select.inside != (selection->call->kth_only ? 1 : select.wanted));
    pp_each_part(selection, take_part, &select);
}
