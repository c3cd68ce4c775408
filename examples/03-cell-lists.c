/* Cell lists, as molecular dynamics codes build them at every time step: a multisplit orders the
 * particles by cell and finds where each cell begins, and a gather moves them into that order.
 * A particle's neighbours are then in 27 short runs. The result is the same on the GPU and the CPU.
 *
 *     cc 03-cell-lists.c $(pkg-config --cflags --libs parprim)
 *
 * A formula moves the particles and numbers their cells. A real code has a kernel to visit their
 * pairs; here the host does that, in unified memory. The box is 2^32 wide, so coordinates wrap by
 * themselves. */
#define PROGRAM "cell-lists"
#include "example.h"

enum { STEPS = 4 };

static const char usage[] =
    "Usage: cell-lists [PARTICLES [CELLS]]\n"
    "Lets PARTICLES random particles (default 100000) drift in a periodic box with\n"
    "CELLS cells a side (default 24). At each of 4 time steps, prints how many pairs\n"
    "are closer than a cell's width, and how many particles the fullest cell holds.\n";

struct particle {
    uint32_t position[3], velocity[3];
};

struct box {
    parprim_context *context;
    parprim_plan *move, *split, *gather;
    size_t count, side, cells;
    struct particle *particles, *spare;
    uint32_t *cell_of, *order;
    uint32_t *begins; /* cell c holds the particles from begins[c] up to begins[c + 1] */
};

/* The lists */

/* It sees each particle as its 6 words. */
/* clang-format off */
static const char move[] = PARPRIM_FORMULA(
    void move(size_t i, uint32_t *particles, uint32_t *cell_of, uint32_t side)
    {
        cell_of[i] = 0;
        for (int axis = 0; axis < 3; axis++) {
            particles[6 * i + axis] += particles[6 * i + 3 + axis];
            cell_of[i] = cell_of[i] * side + ((uint64_t)particles[6 * i + axis] * side >> 32);
        }
    }
);
/* clang-format on */

/* All plans and memory are made here, once: a time step allocates nothing. */
static struct box create_box(size_t count, size_t side)
{
    struct box box = {.count = count, .side = side, .cells = side * side * side};
    check(parprim_context_create(&box.context, PARPRIM_DEVICE_AUTO));
    check(parprim_plan_map(box.context, &box.move, move, count, 0));
    check(parprim_plan_multisplit(box.context, &box.split, PARPRIM_U32, sizeof *box.order, count,
                                  box.cells, PARPRIM_INDICES));
    check(parprim_plan_gather(box.context, &box.gather, sizeof(struct particle), count, 0));
    box.particles = allocate(box.context, count * sizeof(struct particle), PARPRIM_MEMORY_UNIFIED);
    box.spare = allocate(box.context, count * sizeof(struct particle), PARPRIM_MEMORY_UNIFIED);
    box.cell_of = allocate(box.context, count * sizeof(uint32_t), PARPRIM_MEMORY_DEVICE);
    box.order = allocate(box.context, count * sizeof(uint32_t), PARPRIM_MEMORY_DEVICE);
    box.begins = allocate(box.context, (box.cells + 1) * sizeof(uint32_t), PARPRIM_MEMORY_UNIFIED);
    return box;
}

/* The arrays go with the context. */
static void destroy_box(const struct box *box)
{
    check(parprim_plan_destroy(box->gather));
    check(parprim_plan_destroy(box->split));
    check(parprim_plan_destroy(box->move));
    check(parprim_context_destroy(box->context));
}

static void move_and_build_lists(struct box *box)
{
    const parprim_argument arguments[] = {PARPRIM_ARRAY((uint32_t *)box->particles, 6 * box->count),
                                          PARPRIM_ARRAY(box->cell_of, box->count),
                                          PARPRIM_SCALAR(box->side)};
    check(parprim_map(box->move, arguments, 3, box->count, NULL));

    /* Only the order is wanted, so the cell numbers serve as the keys too, and no keys come out. */
    check(parprim_multisplit(box->split, NULL, box->order, box->begins, box->cell_of, NULL,
                             box->cell_of, box->count, box->cells, NULL));
    check(parprim_gather(box->gather, box->spare, box->particles, box->order, box->count,
                         box->count, NULL));
    check(parprim_synchronize(box->context, NULL));

    struct particle *by_cell = box->spare;
    box->spare = box->particles;
    box->particles = by_cell;
}

/* Using them */

/* The number of one of the 27 cells around a particle, its own being in the middle. */
enum { NEAR_CELLS = 27 };

static uint32_t cell_near(const struct box *box, const struct particle *particle, unsigned which)
{
    uint64_t cell = 0;
    for (int axis = 0; axis < 3; axis++, which /= 3) {
        uint64_t own = (uint64_t)particle->position[axis] * box->side >> 32;
        cell = cell * box->side + (own + box->side - 1 + which % 3) % box->side;
    }
    return (uint32_t)cell;
}

/* To the nearest periodic image. */
static uint64_t distance_squared(const struct particle *a, const struct particle *b)
{
    uint64_t sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t forward = a->position[axis] - b->position[axis];
        uint64_t gap = forward <= INT32_MAX ? forward : -forward;
        sum += gap * gap;
    }
    return sum;
}

static uint64_t count_close_pairs(const struct box *box)
{
    uint64_t cutoff = (UINT64_C(1) << 32) / box->side, pairs = 0;
    for (size_t i = 0; i < box->count; i++) {
        const struct particle *particle = &box->particles[i];
        for (unsigned which = 0; which < NEAR_CELLS; which++) {
            uint32_t cell = cell_near(box, particle, which);
            /* Each pair counts once, at its later particle. */
            for (size_t j = box->begins[cell]; j < box->begins[cell + 1] && j < i; j++)
                pairs += distance_squared(particle, &box->particles[j]) < cutoff * cutoff;
        }
    }
    return pairs;
}

static uint32_t fullest_cell(const struct box *box)
{
    uint32_t most = 0;
    for (size_t cell = 0; cell < box->cells; cell++)
        if (box->begins[cell + 1] - box->begins[cell] > most)
            most = box->begins[cell + 1] - box->begins[cell];
    return most;
}

/* The particles */

/* A step takes a particle up to 1/128 of the box either way along each axis. */
static void place_particles(const struct box *box)
{
    uint32_t seed = 2025;
    for (size_t i = 0; i < box->count; i++)
        for (int axis = 0; axis < 3; axis++) {
            box->particles[i].position[axis] = next_random(&seed);
            box->particles[i].velocity[axis] = (next_random(&seed) >> 6) - (UINT32_C(1) << 25);
        }
}

static void simulate(size_t count, size_t side)
{
    struct box box = create_box(count, side);
    place_particles(&box);
    puts("step  close pairs  fullest cell");
    for (int step = 1; step <= STEPS; step++) {
        move_and_build_lists(&box);
        printf("%4d %12" PRIu64 " %13" PRIu32 "\n", step, count_close_pairs(&box),
               fullest_cell(&box));
    }
    destroy_box(&box);
}

int main(int argc, char **argv)
{
    check_usage(argc, argv, 2, usage);
    size_t count = argc > 1 ? parse_number("PARTICLES", argv[1], 1, 100000000) : 100000;
    /* With fewer than 3 cells a side, some of the 27 would be the same cell. */
    size_t side = argc > 2 ? parse_number("CELLS", argv[2], 3, 512) : 24;
    simulate(count, side);
    return finish_output();
}
