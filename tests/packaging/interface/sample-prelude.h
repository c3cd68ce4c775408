/* The variables that the manual's fragments of code use without declaring them. */
#include <parprim.h>

extern parprim_context *context;
extern parprim_plan *plan;
extern void *stream;

extern size_t count, piece;
extern const float *in;
extern float *out, *carry, *x;
