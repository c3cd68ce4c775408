"""Ranks the numbers given as arguments, in a PyTorch tensor on the GPU."""

import sys

import torch

import parprim


def main() -> None:
    numbers = [float(argument) for argument in sys.argv[1:]]
    # parprim works on the current stream, so neither side has to wait for the other.
    with torch.cuda.stream(torch.cuda.Stream()):
        keys = torch.tensor(numbers, dtype=torch.float32, device="cuda")
        print(*parprim.argsort(keys).tolist())


if __name__ == "__main__":
    main()
