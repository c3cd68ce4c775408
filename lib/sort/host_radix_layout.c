/* Plans the radix sort: its passes, and a workspace with scratch memory for each thread. */
#include "lib/sort/host_radix.h"

enum {
    MAX_DEPTH = PP_SORT_SPLITTER_DEPTH + (64 + PP_SORT_MIN_SPLIT_BITS - 1) / PP_SORT_MIN_SPLIT_BITS
};

static size_t whole_lines(size_t bytes)
{
    return pp_round_up(bytes, PP_LINE_BYTES);
}

static size_t items_bytes(const struct pp_radix *radix, size_t count)
{
    return whole_lines(count * radix->key_bytes) + whole_lines(count * radix->value_bytes);
}

static struct pp_items items_in(const struct pp_radix *radix, char *memory, size_t count)
{
    return (struct pp_items){
        memory, radix->value_bytes ? memory + whole_lines(count * radix->key_bytes) : NULL};
}

/* Runs that fit the cache need only a buffer each. */
static void lay_out_leaves(struct pp_radix *radix, const struct pp_sort_spec *spec, size_t threads)
{
    radix->max_threads = pp_clamp(spec->max_runs, 1, threads);
    radix->leaf_items = spec->max_length;
    radix->scratch_bytes = sizeof(struct pp_radix_scratch) + items_bytes(radix, radix->leaf_items);
}

static void lay_out_splits(struct pp_radix *radix, const struct pp_sort_spec *spec, size_t threads)
{
    const size_t item_bytes = radix->key_bytes + radix->value_bytes;
    const size_t rows = spec->form == PP_ROWS ? pp_max(spec->max_runs, 1) : 1;
    radix->digits = (size_t)1 << pp_split_bits(spec->max_length * item_bytes);
    radix->table_bytes = whole_lines((2 + MAX_DEPTH) * (radix->digits + 1) * sizeof(size_t));

    const size_t budget = PP_SORT_SPARE_BYTES + rows * spec->max_length * item_bytes / 10;
    const size_t fixed =
        sizeof(struct pp_radix_scratch) + radix->table_bytes + items_bytes(radix, 1);
    const size_t least = pp_max(PP_SORT_MIN_LEAF_BYTES, radix->digits * 2 * PP_LINE_BYTES);
    radix->max_threads = pp_min(threads, budget / (fixed + least));
    radix->leaf_items =
        pp_min(budget / radix->max_threads - fixed, PP_SORT_MAX_LEAF_BYTES) / item_bytes;
    radix->scratch_bytes = sizeof(struct pp_radix_scratch) + radix->table_bytes +
                           pp_max(least, items_bytes(radix, radix->leaf_items));
    radix->spare_items = pp_min(rows, radix->max_threads) * spec->max_length;
}

struct pp_radix pp_radix_for(const struct pp_sort_spec *spec, bool descending, size_t threads,
                             enum pp_simd simd)
{
    struct pp_radix radix = {
        .passes = pp_sort_passes_for(spec->key, spec->value_bytes),
        .read_digits = pp_digit_reader_for(pp_key_form_of(spec->key, !spec->value_bytes), simd),
        .order = pp_key_order_of(spec->key, descending),
        .begin_bit = spec->begin_bit,
        .key_bytes = pp_types[spec->key].bytes,
        .value_bytes = spec->value_bytes,
    };
    pp_key_order_narrow(&radix.order, spec->begin_bit, spec->end_bit);
    if (spec->max_length * (radix.key_bytes + radix.value_bytes) <= PP_SORT_MAX_LEAF_BYTES)
        lay_out_leaves(&radix, spec, threads);
    else
        lay_out_splits(&radix, spec, threads);
    return radix;
}

size_t pp_radix_workspace_bytes(const struct pp_radix *radix)
{
    return PP_LINE_BYTES + radix->max_threads * radix->scratch_bytes +
           items_bytes(radix, radix->spare_items);
}

static void set_up_scratch(const struct pp_radix *radix, struct pp_radix_scratch *scratch)
{
    size_t *tables = (void *)(scratch + 1);
    char *buffer = (char *)tables + radix->table_bytes;
    scratch->leaf =
        (struct pp_leaf_space){items_in(radix, buffer, radix->leaf_items), scratch->bins};
    scratch->split = (struct pp_split_space){tables, tables + radix->digits, buffer};
    scratch->bounds = tables + 2 * radix->digits;
}

void pp_radix_attach(struct pp_radix *radix, void *workspace, size_t threads)
{
    radix->scratch = pp_first_line(workspace);
    radix->spare =
        items_in(radix, (char *)pp_radix_scratch_at(radix, radix->max_threads), radix->spare_items);
    for (size_t thread = 0; thread < threads; thread++)
        set_up_scratch(radix, pp_radix_scratch_at(radix, thread));
}
