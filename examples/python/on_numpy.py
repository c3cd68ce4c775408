"""Ranks the numbers given as arguments, in NumPy arrays on the CPU."""
import sys

import numpy

from argsort import DEVICE_HOST, plan_argsort


def main() -> None:
    # parprim sees only addresses: arrays must be contiguous and of its type.
    keys = numpy.array(sys.argv[1:], dtype=numpy.float32)
    order = numpy.empty(keys.size, dtype=numpy.int64)
    with plan_argsort(DEVICE_HOST, keys.size) as argsort:
        argsort(order.ctypes.data, keys.ctypes.data, keys.size, None)
    print(*order)


if __name__ == "__main__":
    main()
