/* Reduces a point cloud to its distinct voxels, on several streams of every GPU, or on the CPU.
 *
 *  1. The batches go round the workers, and each counts its voxels in a table.
 *  2. Several workers may now have the same voxel. A hash gives every voxel one owner, and each
 *     worker splits its voxels by owner.
 *  3. Each worker sums what the others found of its own voxels. No two then share any.
 *
 * One host thread queues it all, and the result does not depend on the devices or their number.
 *
 *     cc 05-voxels.c $(pkg-config --cflags --libs parprim) */
#define PROGRAM "voxels"
#include "example.h"

enum { LEAST_BATCHES = 100, MOST_BATCH_POINTS = 1 << 20 };
enum { STREAMS = 3, MOST_CONTEXTS = 32, AXIS_BITS = 16, AXIS_MASK = 0xffff };

static const char usage[] =
    "Usage: voxels [POINTS [SIDE [CONTEXTS]]]\n"
    "Scans POINTS random points of a hillside (default 10000000) into a grid with SIDE\n"
    "voxels a side (default 128). Prints how many voxels are hit, their centre, and\n"
    "the fullest. CONTEXTS contexts of 3 streams each share the devices (default: one\n"
    "to a device). Those are all GPUs, or else the CPU, or what PARPRIM_DEVICE names.\n";

struct voxels {
    uint64_t *keys; /* x, y and z, in AXIS_BITS each */
    uint32_t *points;
};

/* A table or plan serves one call at a time, so every stream has its own. */
struct worker {
    parprim_context *context;
    void *stream;
    parprim_table *table;
    parprim_plan *hash, *split;
    uint64_t *batch_on_device;
    /* These are pinned, so that copies do not wait. */
    uint64_t *batch;
    struct voxels dealt;
    uint32_t *begins; /* owner o gets what is dealt from begins[o] up to begins[o + 1] */
};

struct team {
    size_t count;
    struct worker workers[MOST_CONTEXTS * STREAMS];
};

static size_t lesser(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The workers */

static struct voxels create_voxels(parprim_context *context, size_t count, parprim_memory kind)
{
    return (struct voxels){allocate(context, count * sizeof(uint64_t), kind),
                           allocate(context, count * sizeof(uint32_t), kind)};
}

/* The rest is made when the voxels are known, as they may be far fewer than the points. */
static struct worker create_worker(parprim_context *context, size_t workers, size_t batch)
{
    struct worker worker = {.context = context};
    check(parprim_stream_create(context, &worker.stream));
    check(parprim_table_create(context, &worker.table, PARPRIM_U64, PARPRIM_U32, batch, 0));
    worker.batch_on_device = allocate(context, batch * sizeof(uint64_t), PARPRIM_MEMORY_DEVICE);
    worker.batch = allocate(context, batch * sizeof(uint64_t), PARPRIM_MEMORY_PINNED);
    worker.begins = allocate(context, (workers + 1) * sizeof(uint32_t), PARPRIM_MEMORY_PINNED);
    return worker;
}

/* 0 leaves the choice of one device to PARPRIM_DEVICE_AUTO. */
static size_t gpus_to_use(void)
{
    const char *choice = getenv("PARPRIM_DEVICE");
    if (choice && *choice)
        return 0;
    int gpus;
    parprim_status status = parprim_gpu_count(&gpus);
    if (status != PARPRIM_ERROR_NO_DEVICE)
        check(status);
    return (size_t)gpus;
}

/* 0 contexts mean one for each device. */
static void create_team(struct team *team, size_t contexts, size_t batch)
{
    size_t gpus = gpus_to_use();
    if (contexts == 0)
        contexts = gpus > 1 ? lesser(gpus, MOST_CONTEXTS) : 1;
    team->count = contexts * STREAMS;
    for (size_t i = 0; i < contexts; i++) {
        parprim_context *context;
        check(parprim_context_create(&context, gpus ? (int)(i % gpus) : PARPRIM_DEVICE_AUTO));
        /* So that one batch after another goes to a different device. */
        for (size_t stream = 0; stream < STREAMS; stream++)
            team->workers[stream * contexts + i] = create_worker(context, team->count, batch);
    }
}

/* The arrays and streams go with the contexts. */
static void destroy_team(const struct team *team)
{
    for (size_t i = 0; i < team->count; i++) {
        check(parprim_plan_destroy(team->workers[i].split));
        check(parprim_plan_destroy(team->workers[i].hash));
        check(parprim_table_destroy(team->workers[i].table));
    }
    for (size_t i = 0; i < team->count / STREAMS; i++)
        check(parprim_context_destroy(team->workers[i].context));
}

static void copy_voxels(const struct worker *worker, struct voxels to, struct voxels from,
                        size_t begin, size_t end)
{
    check(parprim_copy(worker->context, to.keys, from.keys + begin,
                       (end - begin) * sizeof(uint64_t), worker->stream));
    check(parprim_copy(worker->context, to.points, from.points + begin,
                       (end - begin) * sizeof(uint32_t), worker->stream));
}

/* 1. Counting */

/* The voxel of a random point on a rough slope. */
static uint64_t scan_point(size_t side, uint32_t *seed)
{
    uint64_t x = next_random(seed) >> AXIS_BITS;
    uint64_t y = next_random(seed) >> AXIS_BITS;
    uint64_t z = (x * y >> (AXIS_BITS + 1)) + (next_random(seed) >> 20);
    return (x * side >> AXIS_BITS) << 2 * AXIS_BITS | (y * side >> AXIS_BITS) << AXIS_BITS |
           z * side >> AXIS_BITS;
}

static void count_batch(const struct worker *worker, size_t count, size_t side, uint32_t *seed)
{
    /* This waits for its last batch. The other streams work on meanwhile. */
    size_t size, capacity;
    check(parprim_table_size(worker->table, &size, worker->stream));
    check(parprim_table_capacity(worker->table, &capacity));
    /* Every point may be in a new voxel. No batch exceeds the first capacity. */
    if (size + count > capacity)
        check(parprim_table_reserve(worker->table, 2 * capacity, worker->stream));

    for (size_t i = 0; i < count; i++)
        worker->batch[i] = scan_point(side, seed);
    check(parprim_copy(worker->context, worker->batch_on_device, worker->batch,
                       count * sizeof(uint64_t), worker->stream));
    check(parprim_table_tally(worker->table, worker->batch_on_device, count, worker->stream));
}

/* 2. Dealing */

/* Through the host, which needs no link between the GPUs. */
static void deal(struct worker *worker, size_t owners)
{
    parprim_context *context = worker->context;
    size_t count;
    check(parprim_table_size(worker->table, &count, worker->stream));
    check(parprim_plan_hash(context, &worker->hash, PARPRIM_U64, count, 0));
    check(parprim_plan_multisplit(context, &worker->split, PARPRIM_U64, sizeof(uint32_t), count,
                                  owners, 0));
    struct voxels found = create_voxels(context, count, PARPRIM_MEMORY_DEVICE);
    uint32_t *owner_of = allocate(context, count * sizeof(uint32_t), PARPRIM_MEMORY_DEVICE);
    worker->dealt = create_voxels(context, count, PARPRIM_MEMORY_PINNED);

    check(parprim_table_entries(worker->table, found.keys, found.points, NULL, count,
                                worker->stream));
    check(parprim_hash(worker->hash, owner_of, found.keys, 0, count, owners, worker->stream));
    check(parprim_multisplit(worker->split, found.keys, found.points, worker->begins, found.keys,
                             found.points, owner_of, count, owners, worker->stream));
    copy_voxels(worker, worker->dealt, found, 0, count);
}

/* 3. Combining */

static void collect(const struct team *team, size_t owner)
{
    const struct worker *worker = &team->workers[owner];
    size_t incoming = 0, largest = 0;
    for (size_t i = 0; i < team->count; i++) {
        size_t count = team->workers[i].begins[owner + 1] - team->workers[i].begins[owner];
        incoming += count;
        largest = count > largest ? count : largest;
    }
    struct voxels received = create_voxels(worker->context, largest, PARPRIM_MEMORY_DEVICE);
    check(parprim_table_clear(worker->table, worker->stream));
    check(parprim_table_reserve(worker->table, incoming, worker->stream));

    /* The stream's order keeps each copy from overwriting what is still being summed. */
    for (size_t i = 0; i < team->count; i++) {
        const uint32_t *range = &team->workers[i].begins[owner];
        copy_voxels(worker, received, team->workers[i].dealt, range[0], range[1]);
        check(parprim_table_accumulate(worker->table, PARPRIM_SUM, received.keys, received.points,
                                       range[1] - range[0], worker->stream));
    }
}

/* The result */

struct summary {
    uint64_t points, voxels, sums[3], fullest, most_points;
};

static uint64_t coordinate(uint64_t key, int axis)
{
    return key >> (2 - axis) * AXIS_BITS & AXIS_MASK;
}

static void add_owned_voxels(struct summary *summary, const struct worker *worker)
{
    size_t count;
    check(parprim_table_size(worker->table, &count, worker->stream));
    struct voxels owned = create_voxels(worker->context, count, PARPRIM_MEMORY_PINNED);
    check(parprim_table_entries(worker->table, owned.keys, owned.points, NULL, count,
                                worker->stream));
    check(parprim_synchronize(worker->context, worker->stream));

    summary->voxels += count;
    for (size_t i = 0; i < count; i++) {
        summary->points += owned.points[i];
        for (int axis = 0; axis < 3; axis++)
            summary->sums[axis] += coordinate(owned.keys[i], axis);
        /* Entries come in no fixed order, so the key settles ties. */
        if (owned.points[i] > summary->most_points ||
            (owned.points[i] == summary->most_points && owned.keys[i] < summary->fullest)) {
            summary->most_points = owned.points[i];
            summary->fullest = owned.keys[i];
        }
    }
}

static void print_summary(const struct team *team)
{
    struct summary summary = {0};
    for (size_t i = 0; i < team->count; i++)
        add_owned_voxels(&summary, &team->workers[i]);
    printf("points   %" PRIu64 "\nvoxels   %" PRIu64 "\ncentre  ", summary.points, summary.voxels);
    for (int axis = 0; axis < 3; axis++)
        printf(" %.4f", (double)summary.sums[axis] / (double)summary.voxels);
    printf("\nfullest ");
    for (int axis = 0; axis < 3; axis++)
        printf(" %" PRIu64, coordinate(summary.fullest, axis));
    printf(" holds %" PRIu64 "\n", summary.most_points);
}

int main(int argc, char **argv)
{
    check_usage(argc, argv, 3, usage);
    size_t points = argc > 1 ? parse_number("POINTS", argv[1], 1, 1000000000) : 10000000;
    size_t side = argc > 2 ? parse_number("SIDE", argv[2], 1, 1L << AXIS_BITS) : 128;
    size_t contexts = argc > 3 ? parse_number("CONTEXTS", argv[3], 1, MOST_CONTEXTS) : 0;

    struct team team;
    size_t batch = lesser((points + LEAST_BATCHES - 1) / LEAST_BATCHES, MOST_BATCH_POINTS);
    create_team(&team, contexts, batch);

    uint32_t seed = 2025;
    for (size_t i = 0; i * batch < points; i++)
        count_batch(&team.workers[i % team.count], lesser(batch, points - i * batch), side, &seed);
    for (size_t i = 0; i < team.count; i++)
        deal(&team.workers[i], team.count);
    /* Every owner reads what every worker dealt. */
    for (size_t i = 0; i < team.count; i++)
        check(parprim_synchronize(team.workers[i].context, team.workers[i].stream));
    for (size_t i = 0; i < team.count; i++)
        collect(&team, i);

    print_summary(&team);
    destroy_team(&team);
    return finish_output();
}
