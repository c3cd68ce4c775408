/* Fits the radix sort to skewed keys, whose leading bits tell few of them apart. */
#include "lib/sort/host_radix_sample.h"

#include "lib/items/hashes.h"

enum { MAX_SAMPLES = PP_SORT_OVERSAMPLING * PP_MAX_SPLITTERS };

/* So many samples may meet in a short piece by chance. */
enum { CHANCE_SAMPLES = 8 };

/* A tie is one of the 2^`sample_bits` codes that shares its bits from `shift` up with an earlier
 * one that it does not equal: equal keys need no more sorting. A few may be missed. */
static bool has_many_ties(const uint64_t *codes, unsigned sample_bits, unsigned shift)
{
    uint16_t latest[2 * MAX_SAMPLES]; /* by a hash of those bits */
    const size_t count = (size_t)1 << sample_bits;
    memset(latest, 0, 2 * count * sizeof *latest);
    size_t ties = 0;
    for (size_t i = 0; i < count && ties <= PP_SORT_SAMPLED_TIES; i++) {
        uint16_t *slot = &latest[(codes[i] >> shift) * PP_GOLDEN_64 >> (63 - sample_bits)];
        ties += (codes[i] ^ codes[*slot]) - 1 < pp_low_bits(shift);
        *slot = (uint16_t)i;
    }
    return ties > PP_SORT_SAMPLED_TIES;
}

/* A sample of 4 sqrt(n) keys has 8n pairs. So it has 8 ties if each of the n keys has one. */
struct pp_leaf_digits pp_choose_leaf_digits(const struct pp_radix *radix, const struct pp_run *run)
{
    const unsigned range_bits = pp_range_bits(radix, run->high - run->low);
    const unsigned top = radix->begin_bit + range_bits;
    const unsigned count_bits = pp_bit_length(run->count);
    const unsigned widest = (unsigned)pp_min(count_bits - 1, PP_SORT_LEAF_BITS);
    unsigned wanted = range_bits;
    if (range_bits > 2 * widest)
        wanted = (unsigned)pp_min((size_t)2 * widest, count_bits + PP_SORT_TIE_BITS);
    unsigned passes = wanted > widest ? 2 : 1;

    if (wanted < range_bits && run->count >= PP_SORT_SAMPLED_LEAF_ITEMS) {
        const unsigned sample_bits =
            (unsigned)pp_min((count_bits + 3) / 2, pp_bit_length(MAX_SAMPLES) - 1);
        uint64_t codes[MAX_SAMPLES];
        radix->passes->sample(run, codes, (size_t)1 << sample_bits);
        while (wanted < pp_min(range_bits, (size_t)PP_SORT_LEAF_PASSES * widest) &&
               has_many_ties(codes, sample_bits, top - wanted)) {
            passes = wanted / widest + 1;
            wanted = (unsigned)pp_min(range_bits, (size_t)passes * widest);
        }
    }
    return (struct pp_leaf_digits){top - wanted, (wanted + passes - 1) / passes, passes};
}

static void sort_sample(uint64_t *codes, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const uint64_t code = codes[i];
        size_t hole = i;
        for (; hole > 0 && codes[hole - 1] > code; hole--)
            codes[hole] = codes[hole - 1];
        codes[hole] = code;
    }
}

/* The time that `threads` take to split the sorted `codes` by bits, in moves of one of them, if
 * each stands for `weight` items. A long piece may pay for only some threads, and leave the others
 * idle. */
static size_t count_moves(const struct pp_radix *radix, const uint64_t *codes, size_t count,
                          size_t weight, size_t threads)
{
    if (count * weight <= radix->leaf_items || codes[0] == codes[count - 1])
        return 0;
    const unsigned shift = pp_split_shift(radix, codes[count - 1] - codes[0], count * weight);
    size_t moves = count;
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count &&
               (codes[end] - codes[0]) >> shift == (codes[begin] - codes[0]) >> shift)
            end++;
        const size_t piece = end - begin;
        const bool is_shared = piece > pp_max(count / (PP_SORT_SHARES * threads), CHANCE_SAMPLES);
        const size_t busy = is_shared ? pp_radix_threads(radix, piece * weight, threads) : threads;
        moves +=
            count_moves(radix, codes + begin, piece, weight, is_shared ? busy : 1) * threads / busy;
    }
    return moves;
}

/* A key that comes up twice is frequent. The next code then follows it as a splitter, which gives
 * it a bucket of its own that needs no sorting. */
static void pick_splitters(const struct pp_radix *radix, const struct pp_run *run,
                           const uint64_t *codes, struct pp_splitters *splitters)
{
    const unsigned levels = splitters->levels;
    const uint64_t step = (uint64_t)1 << radix->begin_bit;
    uint64_t *lows = splitters->lows;
    lows[0] = run->low;
    for (size_t i = 1; i < (size_t)1 << levels; i++) {
        const uint64_t code = run->low + codes[i * PP_SORT_OVERSAMPLING];
        const bool repeats = code <= lows[i - 1];
        lows[i] = repeats && code < run->high ? code + step : code;
    }
    for (unsigned level = 0; level < levels; level++)
        for (size_t i = 0; i < (size_t)1 << level; i++)
            splitters->tree[((size_t)1 << level) + i] = lows[(2 * i + 1) << (levels - 1 - level)];
}

bool pp_choose_splitters(const struct pp_radix *radix, const struct pp_run *run, size_t threads,
                         struct pp_splitters *splitters)
{
    const size_t bytes = run->count * (radix->key_bytes + radix->value_bytes);
    splitters->levels = (unsigned)pp_clamp(pp_bit_length((bytes - 1) / PP_SORT_BUCKET_BYTES),
                                           PP_SORT_MIN_SPLITTER_BITS, PP_SORT_MIN_SPLIT_BITS);
    const size_t count = (size_t)PP_SORT_OVERSAMPLING << splitters->levels;
    uint64_t codes[MAX_SAMPLES];
    radix->passes->sample(run, codes, count);
    sort_sample(codes, count);

    /* A search of the splitters takes the time of a move for every so many levels. */
    const size_t cost = count + count * splitters->levels / PP_SORT_LEVELS_PER_MOVE;
    if (count_moves(radix, codes, count, run->count / count + 1, threads) <= cost)
        return false;
    pick_splitters(radix, run, codes, splitters);
    return true;
}
