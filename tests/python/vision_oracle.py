"""The vision ops' expected results. torchvision is not needed: its nms is written out here."""

import numpy as np
import torch
from draws import Near


def overlaps(box, others):
    """Intersection over union, in the boxes' own precision."""
    sides = np.minimum(box[2:], others[:, 2:]) - np.maximum(box[:2], others[:, :2])
    shared = np.where(sides > 0, sides, 0).prod(1)
    areas = (others[:, 2:] - others[:, :2]).prod(1)
    return shared / ((box[2:] - box[:2]).prod() + areas - shared)


def batched_nms(boxes, scores, idxs, iou_threshold):
    if boxes.shape[1:] != (4,) or not boxes.shape[:1] == scores.shape == idxs.shape:
        raise ValueError("the shapes do not agree")
    if not boxes.is_floating_point() or not scores.is_floating_point():
        raise TypeError("boxes and scores are floats")
    if idxs.is_floating_point() or idxs.dtype is torch.bool:
        raise TypeError("categories are integers")
    corners = boxes.to(torch.promote_types(boxes.dtype, torch.float32)).numpy()
    categories = idxs.numpy()
    waiting = scores.argsort(descending=True, stable=True).numpy()
    kept = []
    with np.errstate(all="ignore"):
        while len(waiting):
            best, rest = waiting[0], waiting[1:]
            kept.append(best)
            too_near = overlaps(corners[best], corners[rest]).astype(float) > iou_threshold
            waiting = rest[~(too_near & (categories[rest] == categories[best]))]
    return torch.tensor(kept, dtype=torch.int64)


def nms(boxes, scores, iou_threshold):
    return batched_nms(boxes, scores, torch.zeros(scores.shape, dtype=torch.int64), iou_threshold)


def nearest(input, **options):
    """PyTorch's kernels disagree on some scales. Its 1-D one is the one that cltensor follows."""
    result = torch.nn.functional.interpolate(input, **options)
    for dim in range(2, input.dim()):
        own = {
            key: value[dim - 2] if isinstance(value, list | tuple) else value
            for key, value in options.items()
        }
        positions = torch.arange(input.shape[dim], dtype=torch.float32).view(1, 1, -1)
        sources = torch.nn.functional.interpolate(positions, **own).flatten().long()
        input = input.index_select(dim, sources)
    assert input.shape == result.shape
    return input


def interpolate(input, **options):
    if options.get("mode", "nearest").startswith("nearest"):
        return nearest(input, **options)
    if not input.is_floating_point():
        return torch.nn.functional.interpolate(input, **options)
    if 0 in input.shape[1:]:
        raise ValueError("PyTorch lets no channels pass in the mode 'area'")
    wide = input.to(torch.promote_types(input.dtype, torch.float32))
    result = torch.nn.functional.interpolate(wide, **options)
    # A position may be one ULP from PyTorch's, as its own is from one instruction set to another.
    ulps = 8 + 2 * max(input.shape[2:])
    largest = float(wide.abs().max()) if wide.numel() else 0
    return Near(result.double(), input.dtype, ulps * torch.finfo(wide.dtype).eps * largest)


VISION_ORACLES = {"interpolate": interpolate, "nms": nms, "batched_nms": batched_nms}
