/* Sort: each rank sorts its items, cuts them at exact splitters, sends each piece to the rank where
 * it belongs, and merges the pieces that it gets. */
#include "lib/mpi/check.h"
#include "lib/mpi/route.h"
#include "lib/mpi/splitters.h"

static void prepare(struct pp_mpi_call *call, parprim_mpi_plan *plan)
{
    const struct pp_mpi_request *request = &plan->request;
    const unsigned flags = request->flags | PARPRIM_EXTERNAL_WORKSPACE;
    PP_MPI_LOCAL(call, parprim_plan_sort(request->context, &plan->inner[PP_MPI_SORTER], request->in,
                                         request->value_bytes, request->max_count, flags));
    PP_MPI_LOCAL(call,
                 parprim_plan_merge(request->context, &plan->inner[PP_MPI_MERGER], request->in,
                                    request->value_bytes, request->max_count, flags));
    if (!pp_mpi_ok(call))
        return;
    pp_mpi_reserve(plan, PP_MPI_SPARE_KEYS, request->max_count * pp_mpi_item_bytes(plan));
    pp_mpi_reserve(plan, PP_MPI_SPARE_VALUES, request->max_count * request->value_bytes);
    pp_mpi_prepare_splitters(call, plan);
}

parprim_status parprim_mpi_plan_sort(parprim_context *context, parprim_mpi_plan **plan,
                                     MPI_Comm comm, parprim_type key, size_t value_bytes,
                                     size_t max_count, unsigned flags)
{
    const struct pp_mpi_request request = {
        PP_MPI_SORT,   context, key, key, .value_bytes = value_bytes, .max_count = max_count,
        .flags = flags};
    return pp_mpi_plan(__func__, plan, comm, &request, prepare);
}

static struct pp_mpi_pairs pairs_from(const parprim_mpi_plan *plan, struct pp_mpi_pairs pairs,
                                      size_t first)
{
    return (struct pp_mpi_pairs){pp_mpi_at(pairs.keys, first * pp_mpi_item_bytes(plan)),
                                 pp_mpi_at(pairs.values, first * plan->request.value_bytes)};
}

static size_t received_from(const parprim_mpi_plan *plan, size_t first_rank, size_t ranks)
{
    size_t count = 0;
    for (size_t rank = first_rank; rank < pp_min(first_rank + ranks, plan->ranks); rank++)
        count += plan->route.receiving[rank];
    return count;
}

/* Merges neighbouring runs, each of which came from `width` ranks. */
static void merge_pass(struct pp_mpi_call *call, const parprim_mpi_plan *plan,
                       struct pp_mpi_pairs to, struct pp_mpi_pairs from, size_t width)
{
    for (size_t rank = 0, place = 0; rank < plan->ranks; rank += 2 * width) {
        const size_t count_a = received_from(plan, rank, width);
        const size_t count_b = received_from(plan, rank + width, width);
        const struct pp_mpi_pairs out = pairs_from(plan, to, place);
        const struct pp_mpi_pairs a = pairs_from(plan, from, place);
        const struct pp_mpi_pairs b = pairs_from(plan, a, count_a);
        PP_MPI_LOCAL(call,
                     parprim_merge(plan->inner[PP_MPI_MERGER], out.keys, out.values, a.keys,
                                   a.values, b.keys, b.values, count_a, count_b, call->stream));
        place += count_a + count_b;
    }
}

static void sort(struct pp_mpi_call *call, const parprim_mpi_plan *plan, struct pp_mpi_pairs out,
                 const void *keys_in, const void *values_in, size_t count)
{
    /* Delivery and each merge pass change sides. The items start so as to end on side 0. */
    const struct pp_mpi_pairs sides[] = {
        out, {pp_mpi_part(plan, PP_MPI_SPARE_KEYS), pp_mpi_part(plan, PP_MPI_SPARE_VALUES)}};
    bool side = plan->ranks > 1;
    for (size_t width = 1; width < plan->ranks; width *= 2)
        side = !side;

    PP_MPI_LOCAL(call, parprim_sort(plan->inner[PP_MPI_SORTER], sides[side].keys,
                                    sides[side].values, keys_in, values_in, count, call->stream));
    if (plan->ranks == 1)
        return;
    pp_mpi_find_cuts(call, plan, sides[side].keys, count);
    (void)pp_mpi_offer(call, plan);
    if (!pp_mpi_agree(call))
        return;
    pp_mpi_deliver(call, plan, sides[!side], sides[side]);
    for (size_t width = 1; width < plan->ranks; width *= 2, side = !side)
        merge_pass(call, plan, sides[side], sides[!side], width);
}

parprim_status parprim_mpi_sort(parprim_mpi_plan *plan, void *keys_out, void *values_out,
                                const void *keys_in, const void *values_in, size_t count,
                                void *stream)
{
    struct pp_mpi_call call = pp_mpi_begin(__func__, stream);
    if (!pp_mpi_enter(&call, plan, PP_MPI_SORT, count))
        return pp_mpi_end(&call);
    const size_t key_bytes = pp_mpi_item_bytes(plan), value_bytes = plan->request.value_bytes;
    const struct pp_mpi_array arrays[] = {
        {"keys_in", keys_in, count, key_bytes, .is_output = false},
        {"values_in", values_in, count, value_bytes, .alignment = 1},
        {"keys_out", keys_out, count, key_bytes, .is_output = true, .may_equal = &arrays[0]},
        {"values_out", values_out, count, value_bytes, .is_output = true, .alignment = 1,
         .may_equal = &arrays[1]},
    };
    pp_mpi_check_arrays(&call, plan, arrays, PP_LENGTH(arrays));
    if (pp_mpi_agree(&call)) {
        sort(&call, plan, (struct pp_mpi_pairs){keys_out, values_out}, keys_in, values_in, count);
        pp_mpi_wait(&call, plan);
    }
    return pp_mpi_end(&call);
}
