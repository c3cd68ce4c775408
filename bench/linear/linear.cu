// The CSR product and the tridiagonal solver, beside cuSPARSE. Both sides' outputs are checked.
#include "bench/harness/each.cuh"
#include "bench/harness/items.cuh"
#include "bench/harness/random.cuh"
#include "bench/harness/row.cuh"
#include "bench/linear/cusparse.cuh"

#include <limits>

namespace bench::linear_rows
{
namespace
{

// Stencils are on periodic grids: 4096 x 4096 points with 5 entries a row, 256^3 with 7, and
// 128^3 with 27. The others have random columns: 16 a row, or 2 / u for a uniform u, up to 2^17.
enum class Matrix { stencil_5, stencil_7, stencil_27, uniform, power_law };

struct RowLength {
    Matrix matrix;

    __device__ uint32_t operator()(size_t row) const
    {
        if (matrix == Matrix::power_law)
            return static_cast<uint32_t>(min(2 / random_unit(row, 1), 0x1p17));
        const uint32_t lengths[] = {5, 7, 27, 16};
        return lengths[static_cast<int>(matrix)];
    }
};

struct Column {
    Matrix matrix;
    size_t rows;

    __device__ size_t operator()(size_t i) const
    {
        const int plane[] = {-4096, -1, 0, 1, 4096};
        const int space[] = {-65536, -256, -1, 0, 1, 256, 65536};
        switch (matrix) {
        case Matrix::stencil_5:
            return (i / 5 + plane[i % 5]) % rows;
        case Matrix::stencil_7:
            return (i / 7 + space[i % 7]) % rows;
        case Matrix::stencil_27:
            return (i / 27 + (i / 9 % 3 - 1) * 16384 + (i / 3 % 3 - 1) * 128 + i % 3 - 1) % rows;
        default:
            return random_bits(i, 2) % rows;
        }
    }
};

// From -3 to 3, so that every order of summing the products is exact.
struct SmallNumber {
    uint64_t sequence;

    __device__ int operator()(size_t i) const
    {
        return static_cast<int>(random_bits(i, sequence) % 7) - 3;
    }
};

template <class T>
struct IsRowSum {
    const T *y, *entries;
    const uint32_t *offsets, *columns;
    const T *x;

    __device__ bool operator()(size_t row) const
    {
        T sum = 0;
        for (uint32_t i = offsets[row]; i < offsets[row + 1]; i++)
            sum += entries[i] * x[columns[i]];
        return y[row] == sum;
    }
};

// Returns the number of entries.
size_t make_offsets(const Device &device, uint32_t *offsets, size_t rows, Matrix matrix)
{
    tabulate(device, offsets, rows + 1, RowLength{matrix});
    const auto scan =
        make_plan(device, parprim_plan_scan, PARPRIM_U32, PARPRIM_SUM, rows + 1, PARPRIM_EXCLUSIVE);
    check(parprim_scan(scan.get(), offsets, offsets, rows + 1, device.stream()));
    uint32_t count = 0;
    device.copy(&count, offsets + rows, sizeof count);
    check(cudaStreamSynchronize(device.stream()));
    return count;
}

template <class T>
Result run_product(const Device &device, size_t rows, Matrix matrix)
{
    const Buffer<uint32_t> offsets(rows + 1);
    const size_t count = make_offsets(device, offsets.data(), rows, matrix);
    const Items<T> entries(count, true), copied(count, true), x(rows, false), y(rows, false);
    uint32_t *const columns = entries.values();
    tabulate(device, entries.keys(), count, SmallNumber{3});
    tabulate(device, columns, count, Column{matrix, rows});
    tabulate(device, x.keys(), rows, SmallNumber{4});
    const IsRowSum<T> is_right = {y.keys(), entries.keys(), offsets.data(), columns, x.keys()};

    const auto plan = make_plan(device, parprim_plan_csr_multiply, key_type<T>(), count, rows, 0U);
    Result result;
    result.copy = time_copy(device, copied, entries);
    result.ours = time_into(device, y, [&] {
        check(parprim_csr_multiply(plan.get(), y.keys(), entries.keys(), offsets.data(), columns,
                                   x.keys(), count, rows, rows, device.stream()));
    });
    result.fault = verify(device, "rows", rows, is_right);
#if HAVE_CUSPARSE
    result.peer_name = "cusparse";
    result.peer = time_cusparse_product(device, y.keys(), entries.keys(), offsets.data(), columns,
                                        x.keys(), count, rows);
    result.fault += verify(device, "rows of the peer", rows, is_right);
#endif
    return result;
}

// The four inputs, end to end. They are diagonally dominant, and have the zeros that the peer
// needs.
struct Coefficient {
    size_t count, length;

    __device__ double operator()(size_t i) const
    {
        const size_t input = i / count;
        if ((input == 0 && i % length == 0) || (input == 2 && (i + 1) % length == 0))
            return 0;
        return input == 1 ? 2.5 + random_unit(i) : 2 * random_unit(i) - 1;
    }
};

template <class T>
struct Satisfies {
    const T *x, *below, *diagonal, *above, *right;
    size_t count;
    T tolerance;

    __device__ bool operator()(size_t i) const
    {
        const T left = (i > 0 ? below[i] * x[i - 1] : 0) + diagonal[i] * x[i] +
                       (i + 1 < count ? above[i] * x[i + 1] : 0);
        return abs(left - right[i]) <= tolerance;
    }
};

template <class T>
Result run_solver(const Device &device, size_t count, size_t length)
{
    const size_t systems = count / length;
    const Items<T> in(4 * count, false), copied(4 * count, false), x(count, false);
    tabulate(device, in.keys(), 4 * count, Coefficient{count, length});
    const T *below = in.keys(), *diagonal = below + count, *above = diagonal + count,
            *right = above + count;
    const Satisfies<T> is_right = {
        x.keys(), below, diagonal, above, right, count, 64 * std::numeric_limits<T>::epsilon()};

    const auto plan =
        make_plan(device, parprim_plan_tridiagonal, key_type<T>(), length, systems, 0U);
    Result result;
    result.copy = time_copy(device, copied, in);
    result.ours = time_into(device, x, [&] {
        check(parprim_tridiagonal(plan.get(), x.keys(), below, diagonal, above, right, length,
                                  systems, device.stream()));
    });
    result.fault = verify(device, "equations", count, is_right);
#if HAVE_CUSPARSE
    result.peer_name = "cusparse";
    result.peer = time_cusparse_solver(device, x.keys(), below, diagonal, above, right,
                                       static_cast<int>(length), static_cast<int>(systems));
    result.fault += verify(device, "equations of the peer", count, is_right);
#endif
    return result;
}

// A product's size is its rows, and a solver's the equations of all systems.
template <class T>
void add_rows_of(Rows &rows, const std::string &type)
{
    const auto add_product = [&](const char *name, Matrix matrix, int log2_rows) {
        rows.push_back({row_name("csr/" + type + "/" + name, log2_rows), [=](const Device &device) {
                            return run_product<T>(device, size_t{1} << log2_rows, matrix);
                        }});
    };
    add_product("stencil-5", Matrix::stencil_5, 24);
    add_product("stencil-7", Matrix::stencil_7, 24);
    add_product("stencil-27", Matrix::stencil_27, 21);
    add_product("uniform", Matrix::uniform, 22);
    add_product("power-law", Matrix::power_law, 22);

    const auto add_solver = [&](size_t length, int log2_count) {
        const std::string stem = "tridiagonal/" + type + "/length-" + std::to_string(length);
        rows.push_back({row_name(stem, log2_count), [=](const Device &device) {
                            return run_solver<T>(device, size_t{1} << log2_count, length);
                        }});
    };
    add_solver(8, 22);
    add_solver(64, 22);
    add_solver(512, 25);
    add_solver(1024, 26);
    add_solver(16384, 24);
    add_solver(4194304, 24);
}

} // namespace

void add_to(Rows &rows)
{
    add_rows_of<float>(rows, "f32");
    add_rows_of<double>(rows, "f64");
}

} // namespace bench::linear_rows
