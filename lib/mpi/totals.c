/* Scan and reduce. Each rank totals its items, all gather the totals, and each combines those that
 * it needs into the initial value of a local call. MPI does no arithmetic, as its order is free. */
#include "lib/mpi/check.h"

#include <string.h>

enum { FINISHER, TOTALLER, COMBINER };      /* inner plans */
enum { CARRY, TOTALS, DISCARDED_PREFIXES }; /* parts */

struct rank_total {
    uint64_t count;
    unsigned char total[sizeof(uint64_t)];
};

static parprim_type total_type(const struct pp_mpi_request *request)
{
    return request->out == PARPRIM_F16 || request->out == PARPRIM_BF16 ? PARPRIM_F32 : request->out;
}

/* A float scan must go on from exactly the last output of the rank before, or a sum of non-negative
 * items could step down there. That output is the rank's initial value plus its scan's total. */
static bool continues_floats(const struct pp_mpi_request *request)
{
    return request->kind == PP_MPI_SCAN && request->in >= PARPRIM_F16 &&
           request->in <= PARPRIM_F64 &&
           (request->op == PARPRIM_SUM || request->op == PARPRIM_PRODUCT);
}

/* Also, only sums widen in a reduction, but any scan gives its total before rounding it to 16 bits.
 */
static bool totals_by_scan(const struct pp_mpi_request *request)
{
    return continues_floats(request) ||
           (total_type(request) != request->out && request->op != PARPRIM_SUM);
}

static void prepare(struct pp_mpi_call *call, parprim_mpi_plan *plan)
{
    const struct pp_mpi_request *request = &plan->request;
    parprim_context *context = request->context;
    const parprim_type in = request->in, total = total_type(request);
    const parprim_op op = request->op;
    const size_t most = request->max_count;
    const unsigned lent = PARPRIM_EXTERNAL_WORKSPACE, flags = request->flags | lent;
    parprim_plan **inner = plan->inner;

    if (request->kind == PP_MPI_SCAN)
        PP_MPI_LOCAL(call, parprim_plan_scan(context, &inner[FINISHER], in, op, most, flags));
    else
        PP_MPI_LOCAL(
            call, parprim_plan_reduce(context, &inner[FINISHER], request->out, in, op, 0, flags));
    if (totals_by_scan(request))
        PP_MPI_LOCAL(call, parprim_plan_scan(context, &inner[TOTALLER], in, op, most,
                                             flags & (PARPRIM_BACKWARD | lent)));
    else
        PP_MPI_LOCAL(call,
                     parprim_plan_reduce(context, &inner[TOTALLER], total, in, op, most, lent));
    PP_MPI_LOCAL(
        call, parprim_plan_reduce(context, &inner[COMBINER], total, total, op, plan->ranks, lent));
    if (!pp_mpi_ok(call))
        return;

    pp_mpi_reserve(plan, CARRY, sizeof(uint64_t));
    pp_mpi_reserve(plan, TOTALS, plan->ranks * sizeof(uint64_t));
    if (totals_by_scan(request))
        pp_mpi_reserve(plan, DISCARDED_PREFIXES, most * pp_mpi_item_bytes(plan));
    plan->notes_bytes = plan->ranks * sizeof(struct rank_total);
}

static void total_own_items(struct pp_mpi_call *call, const parprim_mpi_plan *plan, const void *in,
                            size_t count)
{
    struct rank_total *own = (struct rank_total *)plan->notes + plan->rank;
    parprim_plan *totaller = plan->inner[TOTALLER];
    void *total = pp_mpi_part(plan, CARRY);
    *own = (struct rank_total){.count = count};
    if (count == 0)
        return;
    if (totals_by_scan(&plan->request)) {
        void *prefixes = pp_mpi_part(plan, DISCARDED_PREFIXES);
        PP_MPI_LOCAL(call, parprim_plan_set_total_out(totaller, total));
        PP_MPI_LOCAL(call, parprim_scan(totaller, prefixes, in, count, call->stream));
    } else {
        PP_MPI_LOCAL(call, parprim_reduce(totaller, total, in, count, call->stream));
    }
    pp_mpi_copy(call, plan, own->total, total, pp_mpi_type(total_type(&plan->request))->bytes);
    pp_mpi_wait(call, plan);
}

/* Combines so many totals into the carry. Those of a float scan are folded serially, in its order.
 */
static void combine_totals(struct pp_mpi_call *call, const parprim_mpi_plan *plan, size_t count)
{
    parprim_plan *combiner = plan->inner[COMBINER];
    const size_t bytes = pp_mpi_type(total_type(&plan->request))->bytes;
    const char *totals = pp_mpi_part(plan, TOTALS);
    void *carry = pp_mpi_part(plan, CARRY);
    if (!continues_floats(&plan->request)) {
        PP_MPI_LOCAL(call, parprim_reduce(combiner, carry, totals, count, call->stream));
        return;
    }
    for (size_t done = 0; done < count; done++) {
        const size_t i = plan->request.flags & PARPRIM_BACKWARD ? count - 1 - done : done;
        PP_MPI_LOCAL(call, parprim_plan_set_initial(combiner, done ? carry : NULL));
        PP_MPI_LOCAL(call, parprim_reduce(combiner, carry, totals + i * bytes, 1, call->stream));
    }
}

/* Starts the finisher from the items of the ranks from `begin` up to `end`. Empty ranks are left
 * out, so that they change neither the order of additions nor what no items give. */
static void carry_in(struct pp_mpi_call *call, const parprim_mpi_plan *plan, size_t begin,
                     size_t end)
{
    struct rank_total *gathered = plan->notes;
    pp_mpi_note_code(call, MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, gathered, sizeof *gathered,
                                         MPI_BYTE, plan->comm));
    const size_t bytes = pp_mpi_type(total_type(&plan->request))->bytes;
    size_t packed = 0;
    for (size_t rank = begin; rank < end; rank++)
        if (gathered[rank].count > 0)
            memmove((char *)plan->notes + packed++ * bytes, gathered[rank].total, bytes);

    void *totals = pp_mpi_part(plan, TOTALS);
    void *carry = packed ? pp_mpi_part(plan, CARRY) : NULL;
    pp_mpi_copy(call, plan, totals, plan->notes, packed * bytes);
    if (carry)
        combine_totals(call, plan, packed);
    PP_MPI_LOCAL(call, parprim_plan_set_initial(plan->inner[FINISHER], carry));
}

parprim_status parprim_mpi_plan_scan(parprim_context *context, parprim_mpi_plan **plan,
                                     MPI_Comm comm, parprim_type type, parprim_op op,
                                     size_t max_count, unsigned flags)
{
    const struct pp_mpi_request request = {PP_MPI_SCAN, context, type,      type,
                                           op,          0,       max_count, flags};
    return pp_mpi_plan(__func__, plan, comm, &request, prepare);
}

parprim_status parprim_mpi_scan(parprim_mpi_plan *plan, void *out, const void *in, size_t count,
                                void *stream)
{
    struct pp_mpi_call call = pp_mpi_begin(__func__, stream);
    if (!pp_mpi_enter(&call, plan, PP_MPI_SCAN, count))
        return pp_mpi_end(&call);
    const struct pp_mpi_array arrays[] = {
        {"in", in, count, pp_mpi_item_bytes(plan), .is_output = false},
        {"out", out, count, pp_mpi_item_bytes(plan), .is_output = true, .may_equal = &arrays[0]},
    };
    pp_mpi_check_arrays(&call, plan, arrays, PP_LENGTH(arrays));

    const bool backward = plan->request.flags & PARPRIM_BACKWARD;
    const bool is_last = plan->rank == (backward ? 0 : plan->ranks - 1); /* none needs its total */
    total_own_items(&call, plan, in, is_last ? 0 : count);
    if (pp_mpi_agree(&call)) {
        carry_in(&call, plan, backward ? plan->rank + 1 : 0, backward ? plan->ranks : plan->rank);
        PP_MPI_LOCAL(&call, parprim_scan(plan->inner[FINISHER], out, in, count, stream));
        pp_mpi_wait(&call, plan);
    }
    return pp_mpi_end(&call);
}

parprim_status parprim_mpi_plan_reduce(parprim_context *context, parprim_mpi_plan **plan,
                                       MPI_Comm comm, parprim_type out_type, parprim_type in_type,
                                       parprim_op op, size_t max_count, unsigned flags)
{
    const struct pp_mpi_request request = {PP_MPI_REDUCE, context, in_type, out_type, op, 0,
                                           max_count,     flags};
    return pp_mpi_plan(__func__, plan, comm, &request, prepare);
}

parprim_status parprim_mpi_reduce(parprim_mpi_plan *plan, void *out, const void *in, size_t count,
                                  void *stream)
{
    struct pp_mpi_call call = pp_mpi_begin(__func__, stream);
    if (!pp_mpi_enter(&call, plan, PP_MPI_REDUCE, count))
        return pp_mpi_end(&call);
    const struct pp_mpi_array arrays[] = {
        {"in", in, count, pp_mpi_item_bytes(plan), .is_output = false},
        {"out", out, 1, pp_mpi_type(plan->request.out)->bytes, .is_output = true},
    };
    pp_mpi_check_arrays(&call, plan, arrays, PP_LENGTH(arrays));

    total_own_items(&call, plan, in, count);
    if (pp_mpi_agree(&call)) {
        carry_in(&call, plan, 0, plan->ranks);
        /* Rounds the initial value to the output's type, or gives the identity if there is none. */
        PP_MPI_LOCAL(&call, parprim_reduce(plan->inner[FINISHER], out, NULL, 0, stream));
        pp_mpi_wait(&call, plan);
    }
    return pp_mpi_end(&call);
}
