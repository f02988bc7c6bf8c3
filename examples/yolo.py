"""Three pieces of a YOLO detector: its pyramid of pools, its best candidates, and their overlaps.

Run it to try them on random data, on $CLT_DEVICE.
"""

import cltensor as clt
import numpy as np
from cltensor import Tensor


def pyramid(features: Tensor) -> Tensor:
    """The features and three chained 5x5 pools of them, each written into its own channels."""
    batch, channels, height, width = features.shape
    result = clt.empty(batch, 4 * channels, height, width, device=features.device)
    first, *levels = result.chunk(4, dim=1)
    source = first.copy_(features)
    for level in levels:
        source = clt.max_pool2d(source, 5, stride=1, padding=2, out=level)
    return result


def best_candidates(predictions: Tensor, count: int = 300) -> tuple[Tensor, Tensor, Tensor]:
    """The boxes, scores and classes of the best of [N, anchors, 4 + classes] predictions."""
    boxes, class_scores = predictions.split([4, predictions.shape[-1] - 4], dim=-1)
    scores, classes = class_scores.max(dim=-1)
    scores, anchors = scores.topk(count, dim=1)
    rows = anchors.unsqueeze(-1).expand(-1, -1, 4)
    return boxes.gather(1, rows), scores, classes.gather(1, anchors)


@clt.fuse
def pairwise_iou(a: Tensor, b: Tensor) -> Tensor:
    """Intersection over union of each of [M, 4] boxes with each of [N, 4], given by corners."""
    left_a, top_a, right_a, bottom_a = a[:, None].unbind(-1)
    left_b, top_b, right_b, bottom_b = b.unbind(-1)
    width = (clt.minimum(right_a, right_b) - clt.maximum(left_a, left_b)).relu()
    height = (clt.minimum(bottom_a, bottom_b) - clt.maximum(top_a, top_b)).relu()
    shared = width * height
    area_a = (right_a - left_a) * (bottom_a - top_a)
    area_b = (right_b - left_b) * (bottom_b - top_b)
    return shared / (area_a + area_b - shared)


def main() -> None:
    random = np.random.default_rng(0)
    print("pyramid:", pyramid(clt.asarray(random.random((1, 128, 20, 20), np.float32))).shape)
    predictions = random.random((1, 8400, 84), np.float32)
    predictions[..., 2:4] += predictions[..., :2]
    boxes, scores, classes = best_candidates(clt.asarray(predictions))
    print(f"best: class {classes[0, 0]}, score {scores[0, 0]:.6f}")
    print("pairs that overlap by half:", (pairwise_iou(boxes[0], boxes[0]) > 0.5).sum().item())


if __name__ == "__main__":
    main()
