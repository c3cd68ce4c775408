// What the benchmark's programs do alike: their messages and exit statuses.
#ifndef BENCH_PROGRAM_H
#define BENCH_PROGRAM_H

#include <cstdio>
#include <stdexcept>

namespace bench
{

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// The exit status of a program whose `run` returns whether every output was right.
template <class Run>
int run_program(const char *name, Run run)
{
    try {
        const bool all_right = run();
        if (std::fflush(stdout) != 0 || std::ferror(stdout))
            throw std::runtime_error("cannot write to standard output");
        return all_right ? 0 : 1;
    } catch (const UsageError &error) {
        std::fprintf(stderr, "%s: %s\n", name, error.what());
        return 2;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s: %s\n", name, error.what());
        return 1;
    }
}

} // namespace bench

#endif
