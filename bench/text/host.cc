// The string sort on one thread of the CPU, beside qsort with strcmp.
#include "bench/harness/machine.h"
#include "bench/harness/texts.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace bench::cpu
{
namespace
{

int compare_strings(const void *a, const void *b)
{
    return std::strcmp(*static_cast<const char *const *>(a), *static_cast<const char *const *>(b));
}

Result run_strings(const Text &lines)
{
    const Context context = make_context(1);
    const Starts starts = line_starts(lines);
    const size_t count = starts.size();
    const auto text = make_array<char>(context, lines.size());
    const auto out = make_array<uint32_t>(context, count);
    const auto pointers = make_array<const char *>(context, count);
    const auto plan = make_plan(context, parprim_plan_sort_strings, PARPRIM_U8, count, 0);

    Result result;
    result.copy = time_copy(text.get(), lines.data(), lines.size(), 1);
    std::replace_copy(lines.begin(), lines.end(), text.get(), '\n', '\0');
    result.ours = time_of([&] {
        check(parprim_sort_strings(plan.get(), out.get(), starts.data(), text.get(), 0, count,
                                   lines.size(), nullptr));
    });
    result.peer_name = "qsort";
    result.peer =
        time_of([&] { std::qsort(pointers.get(), count, sizeof pointers[0], compare_strings); },
                [&] {
                    for (size_t i = 0; i < count; i++)
                        pointers[i] = &text[starts[i]];
                });

    // Equal strings must keep their order, which qsort does not promise.
    for (size_t i = 0; i < count && result.fault.empty(); i++)
        if (out[i] >= lines.size() || std::strcmp(&text[out[i]], pointers[i]) != 0 ||
            (i > 0 && out[i] <= out[i - 1] && std::strcmp(pointers[i], pointers[i - 1]) == 0))
            result.fault = "string " + std::to_string(i) + " is out of order";
    return result;
}

} // namespace

void add_text_rows(Suite &suite)
{
    for (const LineKind &kind : line_kinds())
        suite.rows.push_back({row_name(std::string("cpu/strings/") + kind.name, log2_lines),
                              [kind] { return run_strings(kind.make(size_t{1} << log2_lines)); },
                              "cpu/strings"});
}

} // namespace bench::cpu
