// The benchmark's formulas. Each is written once, and is both parprim's text and the peer's code.
#ifndef BENCH_MAP_FORMULAS_H
#define BENCH_MAP_FORMULAS_H

#include <parprim.h>

#include <string>

#ifdef __CUDACC__
#define BENCH_ANYWHERE __host__ __device__
#else
#define BENCH_ANYWHERE
#endif

namespace bench::formulas
{

// A whole formula, from the text of a function of() that takes three items.
inline std::string formula_of(const std::string &function, const std::string &out,
                              const std::string &in)
{
    return function + " void run(size_t i, " + out + " *out, " + in + " *a, " + in + " *b, " + in +
           " *c) { out[i] = of(a[i], b[i], c[i]); }";
}

// A function of three items of type In, whose `body` may call spread().
#define BENCH_FORMULA(Name, Out, In, body)                                                         \
    struct Name {                                                                                  \
        using Output = Out;                                                                        \
        using Input = In;                                                                          \
        static std::string text()                                                                  \
        {                                                                                          \
            return formula_of(                                                                     \
                PARPRIM_FORMULA(BENCH_SPREAD Out of(In a, In b, In c) { return body; }), #Out,     \
                #In);                                                                              \
        }                                                                                          \
        BENCH_ANYWHERE Out operator()(In a, In b, In c) const                                      \
        {                                                                                          \
            return body;                                                                           \
        }                                                                                          \
    }

// Moves bit b of a coordinate's first 10 to bit 3b.
#define BENCH_SPREAD                                                                               \
    inline uint32_t spread(float coordinate)                                                       \
    {                                                                                              \
        uint32_t x = (uint32_t)(coordinate * 1024);                                                \
        x = (x | x << 16) & 0x030000ff;                                                            \
        x = (x | x << 8) & 0x0300f00f;                                                             \
        x = (x | x << 4) & 0x030c30c3;                                                             \
        return (x | x << 2) & 0x09249249;                                                          \
    }

BENCH_ANYWHERE BENCH_SPREAD

// clang-format off
BENCH_FORMULA(ChargeF32, float, float, a * (1 - b) * (1 + c));
BENCH_FORMULA(ChargeF64, double, double, a * (1 - b) * (1 + c));
BENCH_FORMULA(Filter, uint8_t, float, a >= .2f && a < .9f && b >= .2f && b < .9f && c >= .2f && c < .9f);
BENCH_FORMULA(Morton, uint32_t, float, spread(a) | spread(b) << 1 | spread(c) << 2);
// clang-format on

} // namespace bench::formulas

#endif
