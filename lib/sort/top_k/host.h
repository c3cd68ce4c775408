/* Top-k on the CPU. host.c shares out the rows, and each of two methods selects from one. */
#ifndef PP_SORT_TOP_K_HOST_H
#define PP_SORT_TOP_K_HOST_H

#include "lib/sort/host.h"
#include "lib/sort/top_k/top_k.h"

/* The selection from one row, which gives at least one item. Each of its parts has a thread, and
 * scratch memory. */
struct pp_selection {
    const struct pp_top_k_call *call;
    struct pp_key_form form;
    struct pp_key_order order;

    size_t row, first_position;
    const char *keys;
    size_t length, k; /* k is at most the length */

    size_t parts;
    char *scratch;
    size_t scratch_bytes; /* of each part; whole cache lines */
};

static inline void *pp_scratch_of(const struct pp_selection *selection, size_t part)
{
    return selection->scratch + part * selection->scratch_bytes;
}

static inline void pp_each_part(const struct pp_selection *selection, pp_task *run, void *job)
{
    if (selection->parts == 1)
        run(job, 0, 0);
    else
        pp_parallel(selection->parts, selection->parts, run, job);
}

PP_GENERIC void pp_copy_keys(struct pp_key_form form, char *to, const char *keys,
                             const size_t *places, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * form.bytes, keys + places[i] * form.bytes, form.bytes);
}

/* Writes the items at `places` in the row to its outputs, from `slot` on. Overwrites `places`. */
static inline void pp_store_selected(const struct pp_selection *selection, size_t slot,
                                     size_t *places, size_t count)
{
    const struct pp_top_k_column keys = selection->call->keys_out,
                                 positions = selection->call->positions_out;
    if (keys.items) {
        char *to =
            pp_part(keys.items, (selection->row * keys.pitch + slot) * selection->form.bytes);
        PP_WITH_KEY_FORM(selection->form, pp_copy_keys, to, selection->keys, places, count)
    }
    if (!positions.items)
        return;
    for (size_t i = 0; i < count; i++)
        places[i] += selection->first_position;
    const size_t bytes = selection->call->position_bytes;
    pp_store_indices(pp_part(positions.items, (selection->row * positions.pitch + slot) * bytes),
                     bytes, places, count);
}

/* For keys of up to 64 bits. */
size_t pp_filter_scratch_bytes(size_t k, size_t length);
void pp_filter_row(const struct pp_selection *selection);

size_t pp_radix_select_scratch_bytes(void);
void pp_radix_select_row(const struct pp_selection *selection);

#endif
