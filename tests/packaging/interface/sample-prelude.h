/* The variables that the manual's code samples use without declaring them. */
#include <parprim.h>

struct record {
    char name[20];
};

extern parprim_context *context;
#ifdef PARPRIM_MPI_H
extern parprim_mpi_plan *plan;
#else
extern parprim_plan *plan;
#endif
extern parprim_plan *argsort, *gather, *select, *sort;
extern void *stream;

extern int rank_on_this_node;
extern size_t count, max_count, piece;

extern const float *in, *scores, *entries;
extern float *out, *carry, *x, *y;
extern const double *below, *diagonal, *above, *right;
extern const uint8_t *keep, *text;
extern const uint32_t *offsets, *columns;
extern uint32_t *order, *starts, *values;
extern uint64_t *keys, *kept;
extern const struct record *records;
extern struct record *ranked;
