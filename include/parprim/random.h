/* CUDPP's stream of random words, which doc/random.md defines. See plan.h for common rules. */
#ifndef PARPRIM_RANDOM_H
#define PARPRIM_RANDOM_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The words depend only on `seed` and `count`, and are the same on GPU and CPU. There is no state:
 * the same arguments give the same words again. All calls with one seed and a `count` above 508
 * begin with the same words; for a smaller `count`, the words depend on it. The stream is not for
 * cryptography.
 *
 * Flags: PARPRIM_EXTERNAL_WORKSPACE, though there is no workspace. */
PARPRIM_API parprim_status parprim_plan_random(parprim_context *context, parprim_plan **plan,
                                               size_t max_count, unsigned flags);
PARPRIM_API parprim_status parprim_random(parprim_plan *plan, uint32_t *out, uint32_t seed,
                                          size_t count, void *stream);

#ifdef __cplusplus
}
#endif

#endif
