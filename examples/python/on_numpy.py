"""Ranks the numbers given as arguments, in a NumPy array on the CPU."""

import sys

import numpy

import parprim


def main() -> None:
    keys = numpy.array(sys.argv[1:], dtype=numpy.float32)
    print(*parprim.argsort(keys))


if __name__ == "__main__":
    main()
