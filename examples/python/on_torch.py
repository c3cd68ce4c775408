"""Ranks the numbers given as arguments, in PyTorch tensors on the GPU."""
import sys

import torch

from argsort import plan_argsort


def main() -> None:
    numbers = [float(argument) for argument in sys.argv[1:]]
    # Any current stream serves, not only the default one.
    with torch.cuda.stream(torch.cuda.Stream()):
        keys = torch.tensor(numbers, dtype=torch.float32, device="cuda")
        order = torch.empty_like(keys, dtype=torch.int64)
        with plan_argsort(keys.device.index, keys.numel()) as argsort:
            # On PyTorch's own stream, neither side has to wait for the other.
            stream = torch.cuda.current_stream(keys.device).cuda_stream
            argsort(order.data_ptr(), keys.data_ptr(), keys.numel(), stream)
            print(*order.tolist())


if __name__ == "__main__":
    main()
