"""Random calls of the vision ops, as calls.py gives them."""

import torch
from draws import FLOATS

MODES_BY_RANK = {3: ["linear"], 4: ["bilinear", "bicubic"] * 2, 5: ["trilinear"]}
MODES_OF_ANY_RANK = ["nearest", "nearest-exact", "area"]


def draw_image(draws, dtype):
    rank = draws.choice([3, 4, 4, 4, 5] * 8 + [2])
    shape = [draws.choice([0, *[1, 2] * 15]), draws.choice([0, *[1, 2, 3, 3, 16, 21, 70] * 5])]
    shape += [draws.randint(1, {3: 300, 4: 45, 5: 8}[rank]) for _ in range(rank - 2)]
    image = draws.tensor(shape, dtype, tame=True)
    if image.is_floating_point() and not image.isfinite().all():
        image = image.nan_to_num(1, 2, -2)
    return image.movedim(1, -1).contiguous().movedim(-1, 1) if draws.chance(0.4) else image


def draw_resize_options(draws, rank):
    mode = draws.choice(MODES_BY_RANK.get(rank, []) * 3 + MODES_OF_ANY_RANK)
    options = {"mode": "bilinear" if draws.chance(0.03) else mode}
    count = rank - 2 + draws.chance(0.02)
    sizes = [draws.choice([draws.randint(1, 40), 16]) for _ in range(count)]
    factors = draws.choices([2, 2, 1, 0.5, 0.3, 1.05, 1.7, 3.0], k=count)
    name, values = draws.choice([("size", sizes), ("scale_factor", factors)])
    options[name] = values[0] if values and draws.chance(0.3) else values
    is_smooth = mode not in MODES_OF_ANY_RANK
    chances = {
        "align_corners": 0.6 if is_smooth else 0.03,
        "antialias": 0.8 if is_smooth and rank == 4 else 0.03,
        "recompute_scale_factor": 0.5 if name == "scale_factor" else 0.03,
    }
    return options | {flag: draws.chance(0.5) for flag in chances if draws.chance(chances[flag])}


def resize_calls(draws):
    for dtype in [*FLOATS, "float32", "uint8", "uint8"] * 50 + ["int32", "bool"] * 5:
        image = draw_image(draws, dtype)
        yield [image], draw_resize_options(draws, image.dim())


def draw_boxes(draws, count, dtype):
    """Crowded, and often on a coarse grid, so that overlaps equal the threshold."""
    if draws.chance(0.1):
        return draws.tensor([count, draws.choice([4, 4, 4, 5])], dtype)
    starts = draws.numpy.uniform(0, draws.choice([5, 40, 200]), (count, 2))
    corners = torch.from_numpy(starts).repeat(1, 2)
    corners[:, 2:] += torch.from_numpy(draws.numpy.uniform(0, 12, (count, 2)))
    boxes = (corners.round() if draws.chance(0.5) else corners).to(getattr(torch, dtype))
    return boxes.T.contiguous().T if draws.chance(0.2) else boxes


def suppression_calls(draws, op):
    for dtype in [*FLOATS, "float32", "float32"] * 12 + ["int32"]:
        count = draws.choice([0, 1, 2, 33, 64, 100, 257, 600, 1100])
        options = {"scores": draws.tensor([count + draws.chance(0.03)], dtype)}
        if any(param.role == "categories" for param in op.params):
            categories = torch.from_numpy(draws.numpy.integers(-1, 3, count))
            options["idxs"] = draws.choice([categories << 40, categories.to(torch.int32)])
        options["iou_threshold"] = draws.choice([0, 0.1, 0.2, 0.25, 1 / 3, 0.5, 0.7, 1, -0.5])
        yield [draw_boxes(draws, count, dtype)], options


def vision_calls(draws, op):
    return suppression_calls(draws, op) if op.params[0].role == "boxes" else resize_calls(draws)
