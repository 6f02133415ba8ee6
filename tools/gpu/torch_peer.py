"""Usage: torch_peer.py MODEL DEVICE. Prints the median milliseconds of a torchvision model.

It runs eagerly in true float32. As with Skiff, the input and the result are on the host.
"""

import statistics
import sys
import time

import torch
import torchvision


def main() -> None:
    name, device = sys.argv[1:]
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cuda.matmul.allow_tf32 = False
    model = torchvision.models.get_model(name).eval().to(device)
    image = torch.randn(1, 3, 224, 224)
    times = []
    with torch.inference_mode():
        for _ in range(220):
            start = time.perf_counter()
            model(image.to(device)).softmax(-1).cpu()
            times.append(1000 * (time.perf_counter() - start))
    print(f"{statistics.median(times[20:]):.2f}")


if __name__ == "__main__":
    main()
