// The hash of a key. It is one to one, so the table stores hashes, and needs the keys no more.
#pragma once

#include "kernels/common/block.cuh"

namespace pp::table
{

template <class Key>
struct Hash {
    static constexpr int HALF = 4 * sizeof(Key);
    static constexpr Key FIRST = Key(0x9E3779B97F4A7C15 >> (64 - 2 * HALF)) | 1;
    static constexpr Key SECOND = Key(0xBF58476D1CE4E5B9 >> (64 - 2 * HALF)) | 1;

    __host__ __device__ static constexpr Key of(Key key)
    {
        return fold(fold(fold(key) * FIRST) * SECOND);
    }

    PP_DEVICE static Key key_of(Key hash)
    {
        constexpr Key UNDO_FIRST = inverse(FIRST), UNDO_SECOND = inverse(SECOND);
        return fold(fold(fold(hash) * UNDO_SECOND) * UNDO_FIRST);
    }

  private:
    // Its own inverse.
    __host__ __device__ static constexpr Key fold(Key bits)
    {
        return bits ^ bits >> HALF;
    }

    // Each of Newton's steps doubles the bits that are right.
    __host__ __device__ static constexpr Key inverse(Key odd)
    {
        Key guess = odd;
        while (Key(guess * odd) != 1)
            guess *= 2 - guess * odd;
        return guess;
    }
};

} // namespace pp::table
