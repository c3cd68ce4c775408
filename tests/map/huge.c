/* Formulas past 2^32 items. */
#include "tests/map/trial.h"

TEST("formulas past 2^32 items", HUGE_CASE)
{
    enum { CYCLE = 251 };
    const size_t count = TWO_TO_32 + 1001;
    struct huge_array a, b;
    if (!huge_create_poisoned(&a, count) || !huge_create_poisoned(&b, count))
        return;
    const parprim_argument first = PARPRIM_ARRAY(a.items, count),
                           second = PARPRIM_ARRAY(b.items, count);
    RUN("void f(size_t i, uint8_t *out) { out[i] = i % 251; }", count, first);
    RUN("void f(size_t i, uint8_t *out, uint8_t *in, size_t last) { out[i] = in[last - i] + in[i]; "
        "}",
        count, second, first, PARPRIM_SCALAR(count - 1));
    RUN("void f(size_t i, uint8_t *pairs) { pairs[2 * i + 1] ^= 1; }", count / 2, second);
    unsigned char pattern[2 * CYCLE];
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (unsigned char)(((count - 1 - i) % CYCLE + i % CYCLE) ^ i % 2);
    huge_expect_periodic(&b, 0, count, pattern, sizeof pattern);
    huge_expect_guard(&a);
    huge_expect_guard(&b);

    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_map,
         "void f(size_t i, uint8_t *out, uint8_t *in) { out[i] = in[i + 1]; }", count, 0);
    DATA_FAULT(backend, parprim_map(plan, ARGUMENTS(second, first), count, backend->stream),
               "4294968296");
}
