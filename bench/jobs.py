"""The examples' steps in PyTorch, and the chains of elementwise ops in any library."""

from typing import Any

import torch
from torch.nn import functional


def centernet(heat: Any, sizes: Any, offsets: Any) -> tuple[Any, Any]:
    columns, cells = heat.shape[3], heat.shape[2] * heat.shape[3]
    peaks = heat * (heat == functional.max_pool2d(heat, 3, 1, 1))
    score, place = peaks.flatten(1).topk(100)
    cell = place % cells
    index = cell[:, None].expand(-1, 2, -1)
    width, height = sizes.flatten(2).gather(2, index).unbind(1)
    dx, dy = offsets.flatten(2).gather(2, index).unbind(1)
    x, y = cell % columns + dx, cell // columns + dy
    fields = [x - width / 2, y - height / 2, x + width / 2, y + height / 2, score]
    return torch.stack(fields, 2), place // cells


def pyramid(features: Any) -> Any:
    levels = [features]
    for _ in range(3):
        levels.append(functional.max_pool2d(levels[-1], 5, 1, 2))
    return torch.cat(levels, 1)


def best_candidates(predictions: Any) -> tuple[Any, Any, Any]:
    boxes, class_scores = predictions.split([4, predictions.shape[-1] - 4], dim=-1)
    scores, classes = class_scores.max(dim=-1)
    scores, anchors = scores.topk(300, dim=1)
    rows = anchors.unsqueeze(-1).expand(-1, -1, 4)
    return boxes.gather(1, rows), scores, classes.gather(1, anchors)


def pairwise_iou(a: Any, b: Any) -> Any:
    left_a, top_a, right_a, bottom_a = a[:, None].unbind(-1)
    left_b, top_b, right_b, bottom_b = b.unbind(-1)
    width = (torch.minimum(right_a, right_b) - torch.maximum(left_a, left_b)).relu()
    height = (torch.minimum(bottom_a, bottom_b) - torch.maximum(top_a, top_b)).relu()
    shared = width * height
    area_a = (right_a - left_a) * (bottom_a - top_a)
    area_b = (right_b - left_b) * (bottom_b - top_b)
    return shared / (area_a + area_b - shared)


def yolo(features: Any, predictions: Any, boxes: Any) -> tuple[Any, ...]:
    return pyramid(features), *best_candidates(predictions), pairwise_iou(boxes, boxes)


def superpoint(scores: Any) -> Any:
    def widest(values: Any) -> Any:
        return functional.max_pool2d(values, 9, 1, 4)

    peaks = scores == widest(scores)
    for _ in range(2):
        covered = widest(peaks.float()) > 0
        rest = torch.where(covered, 0, scores)
        peaks = peaks | ((rest == widest(rest)) & ~covered)
    return (torch.where(peaks, scores, 0) > 0.005).nonzero()


# These use methods alone, so PyTorch and cltensor run the same text.
def chain(a: Any, b: Any, c: Any) -> Any:
    return (a - b * 0.5).minimum(c).relu() * 2


def normalise(image: Any, mean: Any, deviation: Any) -> Any:
    return (image.float() / 255 - mean) / deviation


def swiglu(both: Any) -> Any:
    gate, up = both.chunk(2, dim=-1)
    return (functional.silu(gate) if isinstance(gate, torch.Tensor) else gate.silu()) * up
