// The accumulator: a thread's items of either width, in the same registers.
#pragma once

#include "kernels/map/tile.cuh"

namespace pp::map
{

template <class Word, int ThreadItems>
struct Rows {
    Pair<Word> pairs[ThreadItems / 2];

    template <class PairOf>
    PP_DEVICE static Rows of(PairOf pair_of)
    {
        Rows rows;
#pragma unroll
        for (int row = 0; row < ThreadItems / 2; row++)
            rows.pairs[row] = pair_of(row);
        return rows;
    }
};

template <int N>
class Accumulator
{
  public:
    template <class Word>
    PP_DEVICE Rows<Word, N> read() const
    {
        Rows<Word, N> rows;
#pragma unroll
        for (int row = 0; row < N / 2; row++) {
            get(2 * row, rows.pairs[row].even);
            get(2 * row + 1, rows.pairs[row].odd);
        }
        return rows;
    }

    template <class Word>
    PP_DEVICE void write(const Rows<Word, N> &rows)
    {
#pragma unroll
        for (int row = 0; row < N / 2; row++) {
            set(2 * row, rows.pairs[row].even);
            set(2 * row + 1, rows.pairs[row].odd);
        }
    }

    template <class Word>
    PP_DEVICE void load(const Tile<N> &tile, u32 slot)
    {
        write(Rows<Word, N>::of([&](int row) { return tile.template pair<Word>(slot, row); }));
    }

    template <class Word>
    PP_DEVICE void save(const Tile<N> &tile, u32 slot) const
    {
        const Rows<Word, N> rows = read<Word>();
        unrolled<N / 2>([&](int row) { tile.template pair<Word>(slot, row) = rows.pairs[row]; });
    }

  private:
    // The volatile moves cost nothing. They keep the compiler from merging the interpreter's cases
    // or running one ahead of its branch, after which it would copy all the words in every step.
    PP_DEVICE void get(int k, uint32_t &word) const
    {
        asm volatile("mov.b32 %0, %1;" : "=r"(word) : "r"(words[k]));
    }

    PP_DEVICE void get(int k, uint64_t &word) const
    {
        asm volatile("mov.b64 %0, {%1, %2};"
                     : "=l"(word)
                     : "r"(words[2 * k]), "r"(words[2 * k + 1]));
    }

    PP_DEVICE void set(int k, uint32_t word)
    {
        asm volatile("mov.b32 %0, %1;" : "=r"(words[k]) : "r"(word));
    }

    PP_DEVICE void set(int k, uint64_t word)
    {
        asm volatile("mov.b64 {%0, %1}, %2;"
                     : "=r"(words[2 * k]), "=r"(words[2 * k + 1])
                     : "l"(word));
    }

    u32 words[2 * N] = {};
};

} // namespace pp::map
