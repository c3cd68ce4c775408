// The names of cells.
#include "bench/harness/grid/cell.h"

namespace bench
{

std::vector<std::string> Cell::words() const
{
    std::vector<std::string> all = {grid, type.name, mode, input};
    if (rows > 0)
        all.push_back("rows=" + std::to_string(rows));
    if (k > 0)
        all.push_back("k=" + std::to_string(k));
    all.push_back(size_name(length));
    return all;
}

std::string Cell::name() const
{
    std::string text;
    for (const std::string &word : words())
        text += (text.empty() ? "" : "/") + word;
    return text;
}

std::string size_name(size_t size)
{
    const bool is_power = size >= 1024 && (size & (size - 1)) == 0;
    return is_power ? "2^" + std::to_string(__builtin_ctzll(size)) : std::to_string(size);
}

} // namespace bench
