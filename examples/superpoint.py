"""SuperPoint's non-maximum suppression: the keypoints of a map of scores.

Run it to try it on random scores, on $CLT_DEVICE.
"""

import cltensor as clt
import numpy as np
from cltensor import Tensor

RADIUS = 4


def widest(values: Tensor) -> Tensor:
    return clt.max_pool2d(values, 2 * RADIUS + 1, stride=1, padding=RADIUS)


# Masks are kept as uint8, which can be pooled, and is a quarter of the size of a float.
@clt.fuse
def is_peak(scores: Tensor, highest: Tensor) -> Tensor:
    return (scores == highest).to(clt.uint8)


@clt.fuse
def suppress(scores: Tensor, covered: Tensor) -> Tensor:
    return clt.where(covered > 0, 0, scores)


@clt.fuse
def add_peaks(peaks: Tensor, rest: Tensor, highest: Tensor, covered: Tensor) -> Tensor:
    return peaks | ((rest == highest) & (covered == 0))


@clt.fuse
def is_keypoint(scores: Tensor, peaks: Tensor, threshold: float) -> Tensor:
    return clt.where(peaks > 0, scores, 0) > threshold


def keypoints(scores: Tensor, threshold: float = 0.005) -> Tensor:
    """The coordinates of the peaks of [N, H, W] scores that no higher peak is near."""
    peaks = is_peak(scores, widest(scores))
    for _ in range(2):
        covered = widest(peaks)
        rest = suppress(scores, covered)
        add_peaks(peaks, rest, widest(rest), covered, out=peaks)
    return is_keypoint(scores, peaks, threshold).nonzero()


def main() -> None:
    found = keypoints(clt.asarray(np.random.default_rng(0).random((1, 768, 1024), np.float32) ** 8))
    print(f"{len(found)} keypoints, the first at {found[0].tolist()}")


if __name__ == "__main__":
    main()
