/* All-to-all in steps: in step s, rank r sends to r + s and receives from r - s. MPI counts in
 * `int`, so a share goes in chunks. */
#include "lib/mpi/route.h"

#include "lib/mpi/cuda_aware.h"

#include <stdlib.h>
#include <string.h>

enum { DIRECT_CHUNK_BYTES = 1 << 30, STAGED_CHUNK_BYTES = 4 << 20, STAGED_CHUNKS = 4, TAG = 0 };

/* A number from the environment, or `usual` if the variable is unset or empty. */
static size_t setting(struct pp_mpi_call *call, const char *variable, size_t least, size_t most,
                      size_t usual)
{
    const char *text = getenv(variable);
    if (!text || !*text)
        return usual;
    const unsigned long long number = strtoull(text, NULL, 10);
    if (text[strspn(text, "0123456789")] == '\0' && number >= least && number <= most)
        return number;
    pp_mpi_refuse(call, "%s is \"%s\", not a number from %zu to %zu", variable, text, least, most);
    return usual;
}

void pp_mpi_open_route(struct pp_mpi_call *call, parprim_mpi_plan *plan)
{
    struct pp_mpi_route *route = &plan->route;
    int device = PARPRIM_DEVICE_HOST;
    PP_MPI_LOCAL(call, parprim_context_device(plan->request.context, &device));
    route->is_staged = setting(call, "PARPRIM_MPI_STAGED", 0, 1, 0) ||
                       (device != PARPRIM_DEVICE_HOST && !pp_mpi_is_cuda_aware());
    uint64_t chunk = setting(call, "PARPRIM_MPI_CHUNK_BYTES", 1, DIRECT_CHUNK_BYTES,
                             route->is_staged ? STAGED_CHUNK_BYTES : DIRECT_CHUNK_BYTES);
    pp_mpi_note_code(call,
                     MPI_Allreduce(MPI_IN_PLACE, &chunk, 1, MPI_UINT64_T, MPI_MIN, plan->comm));
    route->chunk_bytes = chunk;

    const size_t tables_bytes = (3 * plan->ranks + 1) * sizeof(uint64_t);
    const size_t staging_bytes = route->is_staged && plan->ranks > 1 ? STAGED_CHUNKS * chunk : 0;
    void *block = NULL;
    PP_MPI_LOCAL(call, parprim_alloc(plan->request.context, &block, tables_bytes + staging_bytes,
                                     PARPRIM_MEMORY_PINNED));
    if (!block)
        return;
    route->cuts = block;
    route->sending = route->cuts + plan->ranks + 1;
    route->receiving = route->sending + plan->ranks;
    route->staging = pp_mpi_at(block, tables_bytes);
}

static void transpose(struct pp_mpi_call *call, uint64_t *to, const uint64_t *from)
{
    pp_mpi_note_code(call, MPI_Alltoall(from, 1, MPI_UINT64_T, to, 1, MPI_UINT64_T, call->comm));
}

uint64_t pp_mpi_offer(struct pp_mpi_call *call, const parprim_mpi_plan *plan)
{
    const struct pp_mpi_route *route = &plan->route;
    for (size_t rank = 0; rank < plan->ranks; rank++)
        route->sending[rank] = pp_mpi_ok(call) ? route->cuts[rank + 1] - route->cuts[rank] : 0;
    transpose(call, route->receiving, route->sending);
    uint64_t total = 0;
    for (size_t rank = 0; rank < plan->ranks; rank++)
        total += route->receiving[rank];
    return total;
}

void pp_mpi_limit(struct pp_mpi_call *call, const parprim_mpi_plan *plan, size_t capacity)
{
    const struct pp_mpi_route *route = &plan->route;
    for (size_t rank = 0; rank < plan->ranks; rank++) {
        route->receiving[rank] = pp_min(route->receiving[rank], capacity);
        capacity -= route->receiving[rank];
    }
    transpose(call, route->sending, route->receiving);
}

/* Bytes on their way to or from one rank. */
struct share {
    size_t peer;
    void *data;
    size_t bytes;
};

/* Past the share's end it is empty. */
static struct share chunk_of(const struct pp_mpi_route *route, struct share share, size_t index)
{
    const size_t begin = pp_min(index * route->chunk_bytes, share.bytes);
    return (struct share){share.peer, pp_mpi_at(share.data, begin),
                          pp_min(route->chunk_bytes, share.bytes - begin)};
}

static int peer_of(struct share chunk)
{
    return chunk.bytes ? (int)chunk.peer : MPI_PROC_NULL;
}

static void trade(struct pp_mpi_call *call, struct share in, struct share out)
{
    pp_mpi_note_code(call, MPI_Sendrecv(out.data, (int)out.bytes, MPI_BYTE, peer_of(out), TAG,
                                        in.data, (int)in.bytes, MPI_BYTE, peer_of(in), TAG,
                                        call->comm, MPI_STATUS_IGNORE));
}

static void trade_directly(struct pp_mpi_call *call, const parprim_mpi_plan *plan, struct share in,
                           struct share out, size_t chunks)
{
    for (size_t i = 0; i < chunks; i++)
        trade(call, chunk_of(&plan->route, in, i), chunk_of(&plan->route, out, i));
}

/* Queues the copy of a chunk to pinned memory, and returns it there. */
static struct share stage(struct pp_mpi_call *call, const parprim_mpi_plan *plan, struct share out,
                          size_t index)
{
    const struct share chunk = chunk_of(&plan->route, out, index);
    char *pinned = plan->route.staging + index % 2 * plan->route.chunk_bytes;
    pp_mpi_copy(call, plan, pinned, chunk.data, chunk.bytes);
    return (struct share){chunk.peer, pinned, chunk.bytes};
}

/* While one chunk is with MPI, the device copies the one before it in and the one after it out. */
static void trade_staged(struct pp_mpi_call *call, const parprim_mpi_plan *plan, struct share in,
                         struct share out, size_t chunks)
{
    struct share next = stage(call, plan, out, 0);
    pp_mpi_wait(call, plan);
    for (size_t i = 0; i < chunks; i++) {
        const struct share leaving = next;
        const struct share arriving = chunk_of(&plan->route, in, i);
        char *pinned = plan->route.staging + (2 + i % 2) * plan->route.chunk_bytes;
        next = stage(call, plan, out, i + 1);
        trade(call, (struct share){arriving.peer, pinned, arriving.bytes}, leaving);
        pp_mpi_wait(call, plan);
        pp_mpi_copy(call, plan, arriving.data, pinned, arriving.bytes);
    }
}

static void deliver_array(struct pp_mpi_call *call, const parprim_mpi_plan *plan, void *to,
                          const void *from, size_t item_bytes)
{
    const struct pp_mpi_route *route = &plan->route;
    size_t place = 0, total = 0;
    for (size_t rank = 0; rank < plan->ranks; rank++) {
        place += rank <= plan->rank ? route->receiving[rank] : 0;
        total += route->receiving[rank];
    }
    for (size_t step = 0; step < plan->ranks; step++) {
        const size_t target = (plan->rank + step) % plan->ranks;
        const size_t source = (plan->rank + plan->ranks - step) % plan->ranks;
        place = (source == plan->ranks - 1 ? total : place) - route->receiving[source];
        const struct share in = {source, pp_mpi_at(to, place * item_bytes),
                                 route->receiving[source] * item_bytes};
        const struct share out = {target, pp_mpi_at(from, route->cuts[target] * item_bytes),
                                  route->sending[target] * item_bytes};
        const size_t chunks = pp_divide_up(pp_max(in.bytes, out.bytes), route->chunk_bytes);
        if (step == 0)
            pp_mpi_copy(call, plan, in.data, out.data, in.bytes);
        else if (route->is_staged && chunks > 0)
            trade_staged(call, plan, in, out, chunks);
        else
            trade_directly(call, plan, in, out, chunks);
    }
}

void pp_mpi_deliver(struct pp_mpi_call *call, const parprim_mpi_plan *plan, struct pp_mpi_pairs to,
                    struct pp_mpi_pairs from)
{
    pp_mpi_wait(call, plan); /* MPI knows nothing of the stream */
    deliver_array(call, plan, to.keys, from.keys, pp_mpi_item_bytes(plan));
    deliver_array(call, plan, to.values, from.values, plan->request.value_bytes);
}
