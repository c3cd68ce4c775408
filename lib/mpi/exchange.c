/* Exchange: each rank groups its pairs by the owner of their key, and sends each group there. */
#include "lib/mpi/check.h"
#include "lib/mpi/route.h"

enum { HASHER, SPLITTER };                           /* inner plans */
enum { OWNERS, GROUPED_KEYS, GROUPED_VALUES, CUTS }; /* parts */
enum { SEED = 0 };

static void prepare(struct pp_mpi_call *call, parprim_mpi_plan *plan)
{
    const struct pp_mpi_request *request = &plan->request;
    const size_t most = request->max_count;
    PP_MPI_LOCAL(call, parprim_plan_hash(request->context, &plan->inner[HASHER], request->in, most,
                                         PARPRIM_EXTERNAL_WORKSPACE));
    PP_MPI_LOCAL(call, parprim_plan_multisplit(request->context, &plan->inner[SPLITTER],
                                               request->in, request->value_bytes, most, plan->ranks,
                                               PARPRIM_EXTERNAL_WORKSPACE | PARPRIM_INDEX_64));
    if (!pp_mpi_ok(call))
        return;
    pp_mpi_reserve(plan, OWNERS, most * sizeof(uint32_t));
    pp_mpi_reserve(plan, GROUPED_KEYS, most * pp_mpi_item_bytes(plan));
    pp_mpi_reserve(plan, GROUPED_VALUES, most * request->value_bytes);
    pp_mpi_reserve(plan, CUTS, (plan->ranks + 1) * sizeof(uint64_t));
    plan->notes_bytes = sizeof(uint64_t); /* the count, on its way to the device */
}

parprim_status parprim_mpi_plan_exchange(parprim_context *context, parprim_mpi_plan **plan,
                                         MPI_Comm comm, parprim_type key, size_t value_bytes,
                                         size_t max_count, unsigned flags)
{
    const struct pp_mpi_request request = {
        PP_MPI_EXCHANGE,        context,       key, key, .value_bytes = value_bytes,
        .max_count = max_count, .flags = flags};
    return pp_mpi_plan(__func__, plan, comm, &request, prepare);
}

/* Also sets the route's `cuts`. */
static struct pp_mpi_pairs group_by_owner(struct pp_mpi_call *call, const parprim_mpi_plan *plan,
                                          const void *keys, const void *values, size_t count)
{
    const struct pp_mpi_pairs grouped = {pp_mpi_part(plan, GROUPED_KEYS),
                                         pp_mpi_part(plan, GROUPED_VALUES)};
    uint32_t *owners = pp_mpi_part(plan, OWNERS);
    void *cuts = pp_mpi_part(plan, CUTS);
    PP_MPI_LOCAL(call, parprim_hash(plan->inner[HASHER], owners, keys, SEED, count, plan->ranks,
                                    call->stream));
    PP_MPI_LOCAL(call, parprim_multisplit(plan->inner[SPLITTER], grouped.keys, grouped.values, cuts,
                                          keys, values, owners, count, plan->ranks, call->stream));
    pp_mpi_copy(call, plan, plan->route.cuts, cuts, (plan->ranks + 1) * sizeof(uint64_t));
    pp_mpi_wait(call, plan);
    return grouped;
}

parprim_status parprim_mpi_exchange(parprim_mpi_plan *plan, void *keys_out, void *values_out,
                                    uint64_t *count_out, const void *keys_in, const void *values_in,
                                    size_t count, size_t out_capacity, void *stream)
{
    struct pp_mpi_call call = pp_mpi_begin(__func__, stream);
    if (!pp_mpi_enter(&call, plan, PP_MPI_EXCHANGE, count))
        return pp_mpi_end(&call);
    const size_t key_bytes = pp_mpi_item_bytes(plan), value_bytes = plan->request.value_bytes;
    const struct pp_mpi_array arrays[] = {
        {"keys_in", keys_in, count, key_bytes, .is_output = false},
        {"values_in", values_in, count, value_bytes, .alignment = 1},
        {"keys_out", keys_out, out_capacity, key_bytes, .is_output = true},
        {"values_out", values_out, out_capacity, value_bytes, .is_output = true, .alignment = 1},
        {"count_out", count_out, 1, sizeof *count_out, .is_output = true},
    };
    pp_mpi_check_arrays(&call, plan, arrays, PP_LENGTH(arrays));

    const struct pp_mpi_pairs grouped = group_by_owner(&call, plan, keys_in, values_in, count);
    if (pp_mpi_agree(&call)) {
        uint64_t *owned = plan->notes;
        *owned = pp_mpi_offer(&call, plan);
        pp_mpi_limit(&call, plan, out_capacity);
        pp_mpi_deliver(&call, plan, (struct pp_mpi_pairs){keys_out, values_out}, grouped);
        pp_mpi_copy(&call, plan, count_out, owned, sizeof *owned);
        pp_mpi_wait(&call, plan);
    }
    return pp_mpi_end(&call);
}
