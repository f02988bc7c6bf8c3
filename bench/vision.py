"""The rows of the vision ops, and how the peers run them."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from .draws import Draws, Row, boxes, channels_last, distinct, item_size, tensor

LARGEST_CACHED_BYTES = 4 * 2**20
ONNX_MODES = {"nearest": "nearest", "bilinear": "linear", "bicubic": "cubic"}


def result_size(shape: Sequence[int], options: dict[str, Any]) -> Sequence[int]:
    return options.get("size") or [side * options["scale_factor"] for side in shape[2:]]


def resize(
    draws: Draws, standard: list[int], mode: str, dtype: str = "float32", **options: Any
) -> Row:
    """A photograph keeps its three channels, and has them last if it is uint8."""
    interleaved = options.pop("interleaved", dtype == "uint8")
    shape = [*standard[:2], *draws.sizes(*standard[2:])]
    pixels = math.prod(shape[2:]) + math.prod(result_size(shape, options))
    image_bytes = pixels * shape[1] * item_size(dtype)
    if image_bytes > LARGEST_CACHED_BYTES:
        shape[0] = max(shape[0], math.ceil(draws.footprint / image_bytes))
    words = [mode, *(f"{key}={value}" for key, value in options.items()), dtype, str(shape)]
    name = "interpolate " + " ".join(words) + (", channels-last" if interleaved else "")

    def draw() -> list[Any]:
        image = tensor(dtype, shape)
        return [channels_last(image) if interleaved else image]

    return Row(name, "interpolate", draw, options | {"mode": mode}, allocates=True)


def crowded_boxes(count: int, objects: int) -> Any:
    """As a detector gives them: many around each object."""
    return boxes(objects)[torch.randint(objects, [count])] + 4 * torch.randn(count, 4)


def suppression(draws: Draws, standard_count: int, objects: int) -> Row:
    (count,) = draws.sizes(standard_count)

    def draw() -> list[Any]:
        corners = crowded_boxes(count, objects)
        corners[:, 2:] = torch.maximum(corners[:, 2:], corners[:, :2] + 1)
        return [corners, distinct([count]), 0.5]

    return Row(f"nms {count} boxes of {objects} objects", "nms", draw, allocates=True)


def vision(draws: Draws) -> Iterator[Row]:
    photograph = [1, 3, 1080, 1920]
    yield resize(draws, photograph, "bilinear", "uint8", size=(360, 640))
    yield resize(draws, photograph, "bicubic", "uint8", size=(224, 224), antialias=True)
    yield resize(draws, [1, 3, 480, 640], "bilinear", size=(800, 1066))
    yield resize(draws, [1, 3, 480, 640], "bilinear", size=(224, 224), antialias=True)
    yield resize(draws, [1, 256, 40, 40], "nearest", scale_factor=2)
    yield resize(draws, [1, 256, 40, 40], "nearest", scale_factor=2, interleaved=True)
    yield resize(draws, [1, 21, 65, 65], "bilinear", size=(513, 513), align_corners=True)
    yield resize(draws, [1, 128, 64, 64], "bilinear", scale_factor=2, interleaved=True)
    yield resize(draws, [1, 384, 37, 37], "bicubic", size=(16, 16))
    yield suppression(draws, 1000, 20)
    yield suppression(draws, 6000, 1000)


def nms(corners: Any, scores: Any, threshold: float) -> Any:
    """PyTorch has no nms of its own, so this is the usual loop."""
    areas = (corners[:, 2:] - corners[:, :2]).prod(1)
    waiting, kept = scores.argsort(descending=True), []
    while len(waiting):
        best, rest = waiting[0], waiting[1:]
        kept.append(best)
        starts = torch.maximum(corners[best, :2], corners[rest, :2])
        shared = (torch.minimum(corners[best, 2:], corners[rest, 2:]) - starts).relu().prod(1)
        waiting = rest[shared / (areas[best] + areas[rest] - shared) <= threshold]
    return torch.stack(kept)


TORCH_OPS = {"interpolate": functional.interpolate, "nms": nms}


def onnx_node(row: Row, args: list[Any]) -> tuple[str | None, list[Any], dict[str, Any]]:
    """The node's type, its inputs and its attributes. None stands for an input that is left out."""
    options = row.options
    if row.op == "nms":
        limits = [np.array([len(args[1])]), np.array([args[2]], np.float32)]
        return "NonMaxSuppression", [args[0][None], args[1][None, None], *limits], {}
    image, mode, antialias = args[0], options["mode"], options.get("antialias", False)
    size = result_size(image.shape, options)
    positions = "align_corners" if options.get("align_corners") else "half_pixel"
    attributes = {
        "mode": ONNX_MODES[mode],
        "coordinate_transformation_mode": "asymmetric" if mode == "nearest" else positions,
        "nearest_mode": "floor",
        "antialias": int(antialias),
        "exclude_outside": int(antialias),
        "cubic_coeff_a": -0.5 if antialias else -0.75,
    }
    return "Resize", [image, None, None, np.array([*image.shape[:2], *size])], attributes
