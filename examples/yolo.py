"""Pieces of a YOLO detector: its input, its pyramid of pools, its best boxes and their overlaps.

Run it to try them on random data, on $CLT_DEVICE.
"""

import cltensor as clt
import numpy as np
from cltensor import Tensor


def letterbox(photograph: Tensor, side: int = 640) -> Tensor:
    """A uint8 [H, W, 3] photograph as the network takes it: [1, 3, side, side], padded grey."""
    scale = side / max(photograph.shape[:2])
    height, width = (round(size * scale) for size in photograph.shape[:2])
    image = photograph[None].permute(0, 3, 1, 2)
    resized = clt.interpolate(image, (height, width), mode="bilinear")
    return clt.pad(resized, [0, side - width, 0, side - height], value=114) / 255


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


def detections(predictions: Tensor, iou_threshold: float = 0.45) -> list[Tensor]:
    """The boxes, scores and classes of the first image, less those that repeat a better one."""
    boxes, scores, classes = (each[0] for each in best_candidates(predictions))
    kept = clt.batched_nms(boxes, scores, classes, iou_threshold)
    return [each.index_select(0, kept) for each in (boxes, scores, classes)]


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
    print("input:", letterbox(clt.asarray(random.integers(0, 256, (720, 1280, 3), np.uint8))).shape)
    print("pyramid:", pyramid(clt.asarray(random.random((1, 128, 20, 20), np.float32))).shape)
    predictions = random.random((1, 8400, 84), np.float32)
    predictions[..., 2:4] += predictions[..., :2]
    boxes, scores, classes = best_candidates(clt.asarray(predictions))
    print(f"best: class {classes[0, 0]}, score {scores[0, 0]:.6f}")
    print("pairs that overlap by half:", (pairwise_iou(boxes[0], boxes[0]) > 0.5).sum().item())
    print("boxes after suppression:", len(detections(clt.asarray(predictions))[0]))


if __name__ == "__main__":
    main()
