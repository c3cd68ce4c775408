/* What the cases of the MPI test share. Every rank makes the whole input and the whole expected
 * result from one seed, and checks its own piece. */
#ifndef TESTS_MPI_WORLD_H
#define TESTS_MPI_WORLD_H

#include "tests/support/rig.h"

#include <parprim/mpi.h>

enum { MAX_RANKS = 16 };

extern size_t this_rank, ranks;

enum layout { EVEN, RAGGED, GAPS, ONE_RANK, TINY, NO_ITEMS, LAYOUTS };

/* Rank r has the items from begins[r] up to begins[r + 1]. */
struct division {
    size_t begins[MAX_RANKS + 1];
    size_t first, count; /* of this rank */
    size_t total;
};

/* No rank gets more than `most` items. */
struct division divide(enum layout layout, size_t most, uint64_t seed);

/* Puts this rank's piece of `whole` in the array, or POISON for NULL. An empty piece gives NULL. */
void *put_piece(struct array *array, const void *whole, size_t item_bytes,
                const struct division *division);

/* Ends a case, failing it on all ranks if it failed on any. */
void conclude(void);

#endif
