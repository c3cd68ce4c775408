// The texts that rows of either processor work on. Every line ends with a newline.
#ifndef BENCH_TEXTS_H
#define BENCH_TEXTS_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace bench
{

using Text = std::vector<uint8_t>;
using Starts = std::vector<uint32_t>;

// Lines of a few words of 2 to 9 letters, drawn from 2^16 by Zipf's law.
Text make_phrases(size_t lines);

Starts line_starts(const Text &text);

// Lines for a string sort: random ones first, and then kinds that share long prefixes.
struct LineKind {
    const char *name;
    Text (*make)(size_t lines);
};

const std::vector<LineKind> &line_kinds();

constexpr int log2_lines = 20; // in their rows

} // namespace bench

#endif
