/* A hash table of groups in main or device memory, which all threads update at once by atomics.
 * Both back ends use it. It has open addressing with quadratic probing, and starts as all zeros.
 *
 * An *entry* is a few 64-bit words: the group's first row so far, its key's word, and its totals. A
 * thread claims an entry by storing its row, and only then stores the word. Whoever finds the word
 * missing compares the keys of the two rows instead, so nobody waits.
 *
 * The table also keeps the *marks*: a bit for each row, which ends up set if the row is the first
 * of its group. A group's number is then the number of marks before its own. */
#ifndef PP_KERNELS_GROUP_ENTRIES_H
#define PP_KERNELS_GROUP_ENTRIES_H

#include "kernels/group/columns.h"

enum {
    PP_ENTRY_FIRST, /* complemented, so that 0 is none and the greatest wins */
    PP_ENTRY_WORD,
    PP_ENTRY_NUMBER = PP_ENTRY_WORD, /* once the groups are numbered */
    PP_ENTRY_TOTALS                  /* a float sum has three words: low, high and scale */
};

/* In a table that is at most half full, the chance of needing more is nil. */
enum { PP_GROUP_PROBES = 256 };

#define PP_NO_ENTRY (~(pp_u64)0)

struct pp_group_table {
    pp_u64 *entries;
    uint32_t *marks;
    pp_u64 slots;         /* a power of two */
    unsigned entry_words; /* even */
};

#ifdef __CUDACC__
#define PP_ATOMIC_LOAD(word) __ldcg(word)
#define PP_ATOMIC_STORE(word, value) __stcg(word, value)
#define PP_ATOMIC_ADD atomicAdd
#define PP_ATOMIC_OR atomicOr
#define PP_ATOMIC_XOR atomicXor
#define PP_ATOMIC_MAX atomicMax
#define PP_ATOMIC_CAS atomicCAS
#else
#define PP_ATOMIC_LOAD(word) __atomic_load_n(word, __ATOMIC_RELAXED)
#define PP_ATOMIC_STORE(word, value) __atomic_store_n(word, value, __ATOMIC_RELAXED)
#define PP_ATOMIC_ADD(word, value) __atomic_fetch_add(word, value, __ATOMIC_RELAXED)
#define PP_ATOMIC_OR(word, value) __atomic_fetch_or(word, value, __ATOMIC_RELAXED)
#define PP_ATOMIC_XOR(word, value) __atomic_fetch_xor(word, value, __ATOMIC_RELAXED)
#define PP_ATOMIC_MAX pp_atomic_max
#define PP_ATOMIC_CAS __sync_val_compare_and_swap

static inline pp_u64 pp_atomic_max(pp_u64 *word, pp_u64 value)
{
    pp_u64 seen = PP_ATOMIC_LOAD(word);
    while (seen < value && !__atomic_compare_exchange_n(word, &seen, value, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED)) {
    }
    return seen;
}
#endif

PP_GENERIC pp_u64 *pp_entry_at(const struct pp_group_table *table, pp_u64 index)
{
    return table->entries + index * table->entry_words;
}

PP_GENERIC void pp_toggle_mark(uint32_t *marks, pp_u64 row)
{
    PP_ATOMIC_XOR(marks + row / 32, 1U << row % 32);
}

/* A row that becomes its group's first takes the mark from the one before. Toggles commute, so it
 * does not matter that they may land out of order. */
PP_GENERIC void pp_offer_first(const struct pp_group_table *table, pp_u64 *entry, pp_u64 row)
{
    const pp_u64 before = PP_ATOMIC_MAX(entry + PP_ENTRY_FIRST, ~row);
    if (before >= ~row)
        return;
    pp_toggle_mark(table->marks, row);
    if (before)
        pp_toggle_mark(table->marks, ~before);
}

/* Finds or claims the entry of a row's group, and offers the row as its first. Returns the entry's
 * index, or PP_NO_ENTRY if the table is overfull. A claim adds 1 to `claims`. */
PP_GENERIC pp_u64 pp_enter_row(const struct pp_group_table *table, const struct pp_group_keys *keys,
                               pp_u64 word, pp_u64 row, unsigned *claims)
{
    pp_u64 index = word;
    PP_RARE_LOOP
    for (unsigned probe = 0; probe < PP_GROUP_PROBES; probe++) {
        index = (index + probe) & (table->slots - 1);
        pp_u64 *entry = pp_entry_at(table, index);
#ifdef __CUDACC__
        const ulonglong2 head = __ldcg((const ulonglong2 *)entry);
        pp_u64 first = head.x, its_word = head.y;
#else
        pp_u64 first = PP_ATOMIC_LOAD(entry + PP_ENTRY_FIRST);
        pp_u64 its_word = PP_ATOMIC_LOAD(entry + PP_ENTRY_WORD);
#endif
        if (!first) {
            first = PP_ATOMIC_CAS(entry + PP_ENTRY_FIRST, 0, ~row);
            if (!first) {
                PP_ATOMIC_STORE(entry + PP_ENTRY_WORD, word);
                pp_toggle_mark(table->marks, row);
                ++*claims;
                return index;
            }
        }
        if (its_word && its_word != word)
            continue;
        if ((its_word && !keys->is_wide) || pp_same_keys(keys, row, ~first)) {
            if (row < ~first)
                pp_offer_first(table, entry, row);
            return index;
        }
    }
    return PP_NO_ENTRY;
}

PP_GENERIC unsigned pp_entry_scale(const struct pp_group_column *column, const pp_u64 *entry)
{
    return (unsigned)PP_ATOMIC_LOAD(entry + column->entry_word + 2);
}

PP_GENERIC void pp_raise_entry_scale(const struct pp_group_column *column, pp_u64 *entry,
                                     unsigned scale)
{
    if (scale > pp_entry_scale(column, entry))
        PP_ATOMIC_MAX(entry + column->entry_word + 2, (pp_u64)scale);
}

/* `scale` is the entry's own, for a float sum. */
PP_GENERIC void pp_add_to_entry(const struct pp_group_column *column, pp_u64 *entry,
                                struct pp_sum part, unsigned scale)
{
    pp_u64 *total = entry + column->entry_word;
    const pp_u64 low = part.low;
    const enum pp_operator op = column->monoid.op;
    if (column->monoid.rounds && scale != pp_sum_top_scale(column->monoid.bytes)) {
        const pp_u64 high = part.high + (PP_ATOMIC_ADD(total, low) + low < low);
        if (high)
            PP_ATOMIC_ADD(total + 1, high);
    } else if (column->monoid.rounds || op == PP_OP_OR) { /* counts of infinities could overflow */
        PP_ATOMIC_OR(total, low);
    } else if (op == PP_OP_SUM) {
        PP_ATOMIC_ADD(total, low);
    } else if (op == PP_OP_GREATEST) {
        PP_ATOMIC_MAX(total, low);
    } else if (op == PP_OP_XOR) {
        PP_ATOMIC_XOR(total, low);
    } else {
        pp_u64 seen = PP_ATOMIC_LOAD(total), expected = 0;
        do {
            expected = seen;
            seen = PP_ATOMIC_CAS(total, expected, pp_combine_terms(PP_OP_PRODUCT, expected, low));
        } while (seen != expected);
    }
}

/* A float sum takes two passes over the rows: one for its scale, and one to add. */
enum pp_group_pass { PP_FIND_SCALES, PP_ADD_TERMS };

PP_GENERIC void pp_pass_item_to_entry(const struct pp_group_column *column, enum pp_group_pass pass,
                                      pp_u64 *entry, pp_u64 item)
{
    struct pp_sum term = {0, 0};
    unsigned scale = 0;
    if (!column->monoid.rounds) {
        term.low = pp_integer_term(column, item);
    } else if (pass == PP_FIND_SCALES) {
        pp_raise_entry_scale(column, entry,
                             pp_sum_scale(column->monoid.bytes, pp_summand(column, item)));
        return;
    } else {
        scale = pp_entry_scale(column, entry);
        term = pp_sum_term(column->monoid.bytes, pp_summand(column, item),
                           pp_working_scale(column, column->monoid.bytes, scale));
    }
    pp_add_to_entry(column, entry, term, scale);
}

/* The arrays of a call, with what the plan knows of them. */
struct pp_group_data {
    struct pp_group_keys keys;
    struct pp_group_column columns[PP_GROUP_COLUMNS];
    unsigned column_count;
    unsigned index_bytes;
    void *firsts_out, *inverse_out; /* may be NULL */
    uint64_t *count_out;
};

/* Writes all outputs of a finished entry's group. */
PP_GENERIC void pp_write_group(const struct pp_group_data *data, const pp_u64 *entry, pp_u64 number)
{
    const pp_u64 first = ~entry[PP_ENTRY_FIRST];
    if (data->firsts_out)
        pp_set_item(data->firsts_out, data->index_bytes, number, first);
    PP_RARE_LOOP
    for (unsigned p = 0; p < data->keys.part_count; p++) {
        const struct pp_key_part *part = &data->keys.parts[p];
        if (part->out)
            pp_set_item(part->out, part->bytes, number * part->step,
                        pp_item_at(part->in, part->bytes, first * part->step));
    }
    PP_RARE_LOOP
    for (unsigned c = 0; c < data->column_count; c++) {
        const struct pp_group_column *column = &data->columns[c];
        const pp_u64 *words = entry + column->entry_word;
        const bool rounds = column->monoid.rounds;
        const struct pp_sum total = {words[0], rounds ? words[1] : 0};
        pp_set_item(column->out, column->out_type.bytes, number,
                    pp_group_result(column, total, rounds ? (unsigned)words[2] : 0));
    }
}

#endif
