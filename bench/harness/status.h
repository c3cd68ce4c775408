// Turns parprim's failures into exceptions.
#ifndef BENCH_STATUS_H
#define BENCH_STATUS_H

#include <parprim.h>

#include <stdexcept>

namespace bench
{

inline void check(parprim_status status)
{
    if (status != PARPRIM_OK)
        throw std::runtime_error(parprim_last_error());
}

} // namespace bench

#endif
