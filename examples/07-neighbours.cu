// Counts the points round each point of a cloud: those in its voxel and the 26 that touch it. A
// table tallies the points of each voxel, and one kernel of our own looks all 27 up in it.
//
//     nvcc 07-neighbours.cu $(pkg-config --cflags --libs parprim) -o neighbours
#define PROGRAM "neighbours"
#include "example.h"

#include <parprim/table.cuh>

static const char usage[] =
    "Usage: " PROGRAM " [POINTS]\n"
    "Makes a cloud of random points (default 100000) in a grid of 64 x 64 x 64 voxels, and\n"
    "prints how many other points lie in the 27 voxels round a point. It needs a GPU.\n";

enum { SIDE = 64, THREADS = 256 };

// Coordinates start at 1, so that a step to a neighbour never borrows from the next field.
__host__ __device__ static uint32_t voxel_key(uint32_t x, uint32_t y, uint32_t z)
{
    return z << 20 | y << 10 | x;
}

__global__ static void count_neighbours(parprim::table_view<uint32_t, uint32_t> tallies,
                                        uint32_t *neighbours, const uint32_t *voxels, size_t points)
{
    const size_t point = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (point >= points)
        return;
    const uint32_t corner = voxels[point] - voxel_key(1, 1, 1);
    uint32_t near = 0;
    for (uint32_t i = 0; i < 27; i++)
        near += tallies.get(corner + voxel_key(i % 3, i / 3 % 3, i / 9), 0);
    neighbours[point] = near - 1;
}

static void make_cloud(uint32_t *voxels, size_t points)
{
    uint32_t random = 1;
    for (size_t i = 0; i < points; i++) {
        const uint32_t bits = next_random(&random) >> 8;
        voxels[i] =
            voxel_key(1 + bits % SIDE, 1 + bits / SIDE % SIDE, 1 + bits / SIDE / SIDE % SIDE);
    }
}

int main(int argc, char **argv)
{
    check_usage(argc, argv, 1, usage);
    const size_t points = argc > 1 ? parse_number("POINTS", argv[1], 1, 1000000000) : 100000;
    const size_t bytes = points * sizeof(uint32_t);

    parprim_context *context;
    check(parprim_context_create(&context, 0));
    auto *on_host = (uint32_t *)allocate(context, bytes, PARPRIM_MEMORY_PINNED);
    auto *voxels = (uint32_t *)allocate(context, bytes, PARPRIM_MEMORY_DEVICE);
    auto *neighbours = (uint32_t *)allocate(context, bytes, PARPRIM_MEMORY_DEVICE);
    make_cloud(on_host, points);
    check(parprim_copy(context, voxels, on_host, bytes, NULL));

    parprim_table *table;
    parprim::table_view<uint32_t, uint32_t> tallies;
    check(parprim_table_create(context, &table, PARPRIM_U32, PARPRIM_U32, SIDE * SIDE * SIDE, 0));
    check(parprim_table_tally(table, voxels, points, NULL));
    check(tallies.bind(table));
    count_neighbours<<<(points + THREADS - 1) / THREADS, THREADS>>>(tallies, neighbours, voxels,
                                                                    points);
    if (const cudaError_t error = cudaGetLastError()) {
        fprintf(stderr, PROGRAM ": %s\n", cudaGetErrorString(error));
        return EXIT_FAILURE;
    }
    check(parprim_copy(context, on_host, neighbours, bytes, NULL));
    check(parprim_synchronize(context, NULL));

    uint64_t all = 0;
    uint32_t most = 0;
    for (size_t i = 0; i < points; i++) {
        all += on_host[i];
        most = on_host[i] > most ? on_host[i] : most;
    }
    printf("%zu points have %" PRIu64 " neighbours in all, and at most %" PRIu32 " each\n", points,
           all, most);
    check(parprim_table_destroy(table));
    check(parprim_context_destroy(context));
    return finish_output();
}
