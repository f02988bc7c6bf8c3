"""Random arguments for the statistics, and for the norms of channels."""

import math

from draws import FLOATS

NUMBERS = {
    "correction": [None, None, 0, 1, 2, 0.5, -1],
    "norm order": [0, 1, 1, 2, 2, 2.0, 3, 0.5, 4.5, -1, -2, math.inf, -math.inf],
}


def draw_image(draws, dtype):
    """Planar, channels-last or neither, and sometimes with channels that are measured in parts."""
    positions = draws.choice([[], [1], [7], [3, 5], [9, 8], [2, 3, 4], [35, 37], [0]])
    shape = [draws.choice([1, 2, 3]), draws.choice([1, 2, 6, 12, 40]), *positions]
    if draws.chance(0.6):
        return draws.tensor(shape, dtype, tame=True)
    return draws.tensor([shape[0], *positions, shape[1]], dtype, tame=True).movedim(-1, 1)


def channel_norm_calls(draws, op):
    """One in twenty counts of groups, and one in thirty other tensors, does not fit the input."""
    for dtype in ["int32", *FLOATS * 3] * 15:
        image = draw_image(draws, dtype)
        channels = image.shape[1]
        takes_statistics = op.name == "batch_norm" or draws.chance(0.2)
        options = {}
        for param in op.params[1:]:
            if param.role == "group count":
                divisors = [count for count in range(1, channels + 1) if channels % count == 0]
                options[param.name] = draws.choice([0, 7] if draws.chance(0.05) else divisors)
            elif param.name == "use_input_stats":
                options[param.name] = not takes_statistics
            elif param.role == "epsilon" and draws.chance(0.5):
                options[param.name] = draws.choice([1e-6, 1e-3, 0.5])
            elif param.role == "per channel" and (
                takes_statistics if param.name.startswith("running") else draws.chance(0.6)
            ):
                values = draws.tensor([5 if draws.chance(1 / 30) else channels], dtype, tame=True)
                if param.name == "weight":  # an infinite one gives NaN, in PyTorch too
                    values = values.nan_to_num(1, 2, -2)
                options[param.name] = values.abs() if param.name == "running_var" else values
        yield [image], options
