// A grid times one primitive over every combination of types, modes, sizes and inputs. Each
// combination is a cell. To add a grid, declare its function here and call it in main.cc.
#ifndef BENCH_GRID_CELL_H
#define BENCH_GRID_CELL_H

#include <parprim.h>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench
{

struct KeyType {
    const char *name;
    parprim_type id;
    size_t bytes;
    bool is_float;
};

constexpr KeyType bf16 = {"bf16", PARPRIM_BF16, 2, true};
constexpr KeyType f32 = {"f32", PARPRIM_F32, 4, true};
constexpr KeyType f64 = {"f64", PARPRIM_F64, 8, true};
constexpr KeyType u32 = {"u32", PARPRIM_U32, 4, false};
constexpr KeyType u64 = {"u64", PARPRIM_U64, 8, false};

struct Cell {
    std::string grid;
    KeyType type;
    std::string mode;
    std::string input;
    size_t length;
    size_t rows = 0; // 0 for a call that takes a plain array
    size_t k = 0;    // of a top-k

    size_t count() const
    {
        return rows > 0 ? rows * length : length;
    }

    // What filters match, and what the cell's name is made of.
    std::vector<std::string> words() const;
    std::string name() const;
};

// Such as 700000, or 2^20.
std::string size_name(size_t size);

struct Timing {
    double seconds = 0; // the median of the samples, for one call
    double spread = 0;  // their interquartile range over that
};

struct Outcome {
    Timing ours;
    Timing peer;           // the fastest one
    std::string peer_name; // its library, version and call
    std::string fault;     // empty if every output was right

    double ratio() const
    {
        return peer.seconds / ours.seconds;
    }
};

// Thrown for a cell that lacks its peer or its input.
struct Skip : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class Rig;
using Race = std::function<Outcome(const Cell &)>;

// Cells that share a set-up, such as a plan, which lives as long as the race that `prepare` gives.
struct Batch {
    std::vector<Cell> cells;
    std::function<Race(const Rig &)> prepare;
};

using Batches = std::vector<Batch>;

void add_sort_grids(Batches &batches, uint64_t seed);
void add_top_k_grids(Batches &batches);
void add_table_grids(Batches &batches, uint64_t seed);

// The rig, for code that is compiled without CUDA's headers.
std::shared_ptr<const Rig> open_rig(size_t most_keys, bool is_short_form);
std::string describe(const Rig &rig);
void settle(const Rig &rig, const Cell &cell); // after the cell's workspaces were freed
bool recover(const Rig &rig);                  // after a cell threw: whether others can still run

} // namespace bench

#endif
