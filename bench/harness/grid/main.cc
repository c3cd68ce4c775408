// parprim-grids: reads the command line, picks cells and runs them.
#include "bench/harness/grid/report.h"
#include "bench/harness/program.h"

#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <sstream>

namespace bench
{
namespace
{

constexpr char usage[] = R"(Usage: parprim-grids [OPTION]... [FILTER]...
Times parprim's sorts, top-k and tables on CUDA device 0 over grids of types,
sizes and inputs, beside the fastest peer, and checks every output. For each grid
it prints geometric means and the worst cells. A ratio above 1 means parprim is
faster; a spread is the samples' interquartile range over their median.
PARPRIM_BENCH_TEXT names the file for the input `text`.

A cell runs if it matches every FILTER. A filter is a list of globs, of which one
must match a whole word of the cell's name, such as sort/f32/argsort/zipf/2^20.
For example: parprim-grids --max=2^22 sort f32,u32 argsort

  --short    take fewer samples, and leave out pairs and cells beyond 2^24 keys
  --min=N    only cells of at least N keys in all; N may be written 2^E
  --max=N    only cells of at most N keys
  --seed=N   choose other sizes between the powers of two (default 1)
  --worst=N  print the N worst cells of each grid (default 10)
  --csv      print every cell as CSV; the summary goes to standard error
  --list     print the cells' names without running them
  --help     print this text

Exit status: 0 if every output was right, 1 if not, 2 for a wrong command line.
)";

constexpr size_t most_in_short_form = size_t{1} << 24;

using Filter = std::vector<std::string>;

struct Options {
    bool help = false;
    bool list = false;
    bool csv = false;
    bool is_short_form = false;
    size_t min = 0;
    size_t max = SIZE_MAX;
    size_t seed = 1;
    size_t worst = 10;
    std::vector<Filter> filters;
};

size_t parse_number(const std::string &argument)
{
    const char *begin = &argument[argument.find('=') + 1], *end = &argument[argument.size()];
    const bool is_power = begin[0] == '2' && begin[1] == '^';
    size_t number = 0;
    const auto [stop, error] = std::from_chars(is_power ? begin + 2 : begin, end, number);
    if (error != std::errc{} || stop != end || (is_power && number > 63))
        throw UsageError(argument + " needs a number, such as 1000 or 2^10");
    return is_power ? size_t{1} << number : number;
}

Filter parse_filter(const std::string &argument)
{
    Filter globs;
    std::istringstream list(argument + ',');
    for (std::string glob; std::getline(list, glob, ',');)
        globs.push_back(glob);
    return globs;
}

Options parse(int argc, char **argv)
{
    Options options;
    const std::map<std::string, bool *> switches = {{"--help", &options.help},
                                                    {"--list", &options.list},
                                                    {"--csv", &options.csv},
                                                    {"--short", &options.is_short_form}};
    const std::map<std::string, size_t *> numbers = {{"--min=", &options.min},
                                                     {"--max=", &options.max},
                                                     {"--seed=", &options.seed},
                                                     {"--worst=", &options.worst}};
    for (int i = 1; i < argc; i++) {
        const std::string argument = argv[i];
        const auto number = numbers.find(argument.substr(0, argument.find('=') + 1));
        if (switches.count(argument) > 0)
            *switches.at(argument) = true;
        else if (number != numbers.end())
            *number->second = parse_number(argument);
        else if (argument[0] == '-')
            throw UsageError("unknown option " + argument + "; try --help");
        else
            options.filters.push_back(parse_filter(argument));
    }
    return options;
}

bool matches(const Cell &cell, const std::string &glob)
{
    const std::vector<std::string> words = cell.words();
    return std::any_of(words.begin(), words.end(), [&](const std::string &word) {
        return fnmatch(glob.c_str(), word.c_str(), 0) == 0;
    });
}

bool is_wanted(const Cell &cell, const Options &options)
{
    const auto passes = [&](const Filter &filter) {
        return std::any_of(filter.begin(), filter.end(),
                           [&](const std::string &glob) { return matches(cell, glob); });
    };
    const bool is_in_short_form = cell.mode != "pairs" && cell.count() <= most_in_short_form;
    return (is_in_short_form || !options.is_short_form) && cell.count() >= options.min &&
           cell.count() <= options.max &&
           std::all_of(options.filters.begin(), options.filters.end(), passes);
}

// A mistyped word must not pass for cells that ran.
void require_match(const Batches &batches, const std::string &glob)
{
    for (const Batch &batch : batches)
        for (const Cell &cell : batch.cells)
            if (matches(cell, glob))
                return;
    throw UsageError("no cell has the word '" + glob + "'; try --list");
}

Batches choose_cells(const Options &options)
{
    Batches all, chosen;
    add_sort_grids(all, options.seed);
    add_top_k_grids(all);
    add_table_grids(all, options.seed);
    for (const Filter &filter : options.filters)
        for (const std::string &glob : filter)
            require_match(all, glob);

    for (const Batch &batch : all) {
        std::vector<Cell> cells;
        std::copy_if(batch.cells.begin(), batch.cells.end(), std::back_inserter(cells),
                     [&](const Cell &cell) { return is_wanted(cell, options); });
        if (!cells.empty())
            chosen.push_back({cells, batch.prepare});
    }
    if (chosen.empty())
        throw UsageError("no cell matches all of that; try --list");
    return chosen;
}

// Returns whether the GPU can go on.
bool run_batch(const Rig &rig, const Batch &batch, GridReport &report)
{
    Race race;
    for (const Cell &cell : batch.cells) {
        try {
            if (!race)
                race = batch.prepare(rig);
            report.add(cell, race(cell));
        } catch (const Skip &skip) {
            report.add_skip(cell, skip.what());
        } catch (const std::runtime_error &error) {
            report.add_error(cell, error.what());
            if (!recover(rig))
                return false;
        }
    }
    return true;
}

bool run_batches(const Batches &batches, const Options &options)
{
    size_t most_keys = 0;
    for (const Batch &batch : batches)
        for (const Cell &cell : batch.cells)
            most_keys = std::max(most_keys, cell.count());

    const auto rig = open_rig(most_keys, options.is_short_form);
    GridReport report(options.csv, describe(*rig));
    for (const Batch &batch : batches) {
        if (!run_batch(*rig, batch, report))
            break;
        settle(*rig, batch.cells.front());
    }
    report.summarize(options.worst);
    return report.is_all_right();
}

bool run(const Options &options)
{
    if (options.help) {
        std::fputs(usage, stdout);
        return true;
    }
    const Batches batches = choose_cells(options);
    if (!options.list)
        return run_batches(batches, options);
    for (const Batch &batch : batches)
        for (const Cell &cell : batch.cells)
            std::puts(cell.name().c_str());
    return true;
}

} // namespace
} // namespace bench

int main(int argc, char **argv)
{
    return bench::run_program("parprim-grids",
                              [&] { return bench::run(bench::parse(argc, argv)); });
}
