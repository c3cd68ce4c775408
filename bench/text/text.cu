// Rows of the text family: the suffix array beside libdivsufsort, the rest beside a host context.
#include "bench/harness/on_host.cuh"
#include "bench/harness/row.cuh"
#include "bench/harness/text_file.h"
#include "bench/harness/texts.h"
#include "bench/harness/timer.cuh"

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

// It is loaded at run time, so that the benchmark builds and runs without it.
using Divsufsort = int32_t(const uint8_t *text, int32_t *starts, int32_t count);
#if __has_include(<divsufsort.h>)
#include <divsufsort.h>
static_assert(std::is_same_v<Divsufsort, decltype(divsufsort)>);
#endif

namespace bench::text_rows
{
namespace
{

template <class T>
Buffer<T> upload(const Device &device, const std::vector<T> &items)
{
    Buffer<T> buffer(items.size());
    check(parprim_copy(device.context(), buffer.data(), items.data(), buffer.bytes(),
                       device.stream()));
    return buffer;
}

// `ours` writes `out` on the GPU, and `peer` the same number of items on the CPU.
template <class T, class Peer>
Result race_host(const Device &device, const Buffer<uint8_t> &text, const Buffer<T> &out,
                 const Work &ours, const char *peer_name, Peer peer)
{
    const Buffer<uint8_t> copy(text.bytes());
    std::vector<T> got(out.bytes() / sizeof(T)), expected(got.size());
    const Work poison = [&] { device.poison(out.data(), out.bytes()); };
    Result result;
    result.copy = measure(device, no_preparation,
                          [&] { device.copy(copy.data(), text.data(), text.bytes()); });
    result.ours = measure(device, poison, ours);
    result.peer = host_seconds([&] { peer(expected.data()); });
    result.peer_name = peer_name;

    check(parprim_copy(device.context(), got.data(), out.data(), out.bytes(), device.stream()));
    check(parprim_synchronize(device.context(), device.stream()));
    const auto wrong = std::mismatch(got.begin(), got.end(), expected.begin()).first;
    if (wrong != got.end())
        result.fault = "item " + std::to_string(wrong - got.begin()) + " differs from the peer's";
    return result;
}

Result run_suffix_array(const Device &device, const Text &text, Divsufsort *peer)
{
    const size_t count = text.size();
    const auto plan = make_plan(device, parprim_plan_suffix_array, count, 0);
    const Buffer<uint8_t> in = upload(device, text);
    const Buffer<int32_t> out(count);
    const Work work = [&] {
        check(parprim_suffix_array(plan.get(), out.data(), in.data(), count, device.stream()));
    };
    return race_host(device, in, out, work, "divsuf", [&](int32_t *starts) {
        if (peer(text.data(), starts, int32_t(count)) != 0)
            throw std::runtime_error("libdivsufsort failed");
    });
}

// The output is the index and then the bytes.
Result run_bwt(const Device &device, const Text &text)
{
    constexpr size_t index_bytes = sizeof(uint32_t);
    const size_t count = text.size();
    const auto plan = make_plan(device, parprim_plan_bwt, count, 0);
    const auto host_plan = make_host_plan(open_host(), parprim_plan_bwt, count, 0);
    const Buffer<uint8_t> in = upload(device, text), out(index_bytes + count);
    const Work work = [&] {
        check(parprim_bwt(plan.get(), out.data() + index_bytes, out.data(), in.data(), count,
                          device.stream()));
    };
    return race_host(device, in, out, work, "cpu", [&](uint8_t *bytes) {
        check(
            parprim_bwt(host_plan.get(), bytes + index_bytes, bytes, text.data(), count, nullptr));
    });
}

Result run_inverse_bwt(const Device &device, const Text &text)
{
    const size_t count = text.size();
    const Buffer<uint8_t> original = upload(device, text), in(count), out(count);
    const Buffer<uint32_t> index(1);
    const auto forward = make_plan(device, parprim_plan_bwt, count, 0);
    check(parprim_bwt(forward.get(), in.data(), index.data(), original.data(), count,
                      device.stream()));
    Text host_in(count);
    uint32_t host_index = 0;
    check(parprim_copy(device.context(), host_in.data(), in.data(), count, device.stream()));
    check(
        parprim_copy(device.context(), &host_index, index.data(), index.bytes(), device.stream()));
    check(parprim_synchronize(device.context(), device.stream()));

    const auto plan = make_plan(device, parprim_plan_inverse_bwt, count, 0);
    const auto host_plan = make_host_plan(open_host(), parprim_plan_inverse_bwt, count, 0);
    const Work work = [&] {
        check(parprim_inverse_bwt(plan.get(), out.data(), in.data(), index.data(), count,
                                  device.stream()));
    };
    return race_host(device, in, out, work, "cpu", [&](uint8_t *bytes) {
        check(parprim_inverse_bwt(host_plan.get(), bytes, host_in.data(), &host_index, count,
                                  nullptr));
    });
}

Result run_lines(const Device &device, const Text &text)
{
    const Starts starts = line_starts(text);
    const size_t count = starts.size();
    const auto plan = make_plan(device, parprim_plan_sort_strings, PARPRIM_U8, count, 0);
    const auto host_plan =
        make_host_plan(open_host(), parprim_plan_sort_strings, PARPRIM_U8, count, 0);
    const Buffer<uint8_t> bytes = upload(device, text);
    const Buffer<uint32_t> in = upload(device, starts), out(count);
    const Work work = [&] {
        check(parprim_sort_strings(plan.get(), out.data(), in.data(), bytes.data(), '\n', count,
                                   text.size(), device.stream()));
    };
    return race_host(device, bytes, out, work, "cpu", [&](uint32_t *sorted) {
        check(parprim_sort_strings(host_plan.get(), sorted, starts.data(), text.data(), '\n', count,
                                   text.size(), nullptr));
    });
}

template <Result (*run)(const Device &, const Text &)>
Result run_on_phrases(const Device &device, size_t count)
{
    Text text = make_phrases(count / 3 + 1); // a line has at least 3 bytes
    text.resize(count);
    return run(device, text);
}

Result run_phrases(const Device &device, size_t count)
{
    return run_lines(device, make_phrases(count));
}

void add_file_rows(Rows &rows)
{
    rows.push_back(
        {"text/strings/file", [](auto &device) { return run_lines(device, read_text_file()); }});
    rows.push_back(
        {"text/bwt/file", [](auto &device) { return run_bwt(device, read_text_file()); }});
    void *library = dlopen("libdivsufsort.so.3", RTLD_NOW);
    const auto peer =
        reinterpret_cast<Divsufsort *>(library ? dlsym(library, "divsufsort") : nullptr);
    if (peer)
        rows.push_back({"text/suffix-array/file", [=](auto &device) {
                            return run_suffix_array(device, read_text_file(), peer);
                        }});
    else
        std::fprintf(stderr, "SKIP text/suffix-array/file: %s\n", dlerror());
}

} // namespace

void add_to(Rows &rows)
{
    for (const LineKind &kind : line_kinds())
        rows.push_back(
            {row_name(std::string("text/strings/") + kind.name, log2_lines), [kind](auto &device) {
                 return run_lines(device, kind.make(size_t{1} << log2_lines));
             }});
    add_row(rows, "text/strings/phrases", 24, run_phrases);
    add_row(rows, "text/bwt/phrases", 20, run_on_phrases<run_bwt>);
    add_row(rows, "text/bwt/phrases", 24, run_on_phrases<run_bwt>);
    add_row(rows, "text/inverse-bwt/phrases", 24, run_on_phrases<run_inverse_bwt>);
    if (std::getenv(text_file_variable))
        add_file_rows(rows);
    else
        std::fprintf(stderr, "SKIP text/*/file: set %s to a text file\n", text_file_variable);
}

} // namespace bench::text_rows
