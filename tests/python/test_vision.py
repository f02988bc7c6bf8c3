"""What the parity tests leave out of the vision ops: layouts, real sizes, and the transfers."""

from pathlib import Path

import cltensor as clt
import numpy as np
import pytest
import torch
import vision_oracle
from draws import Draws, assert_same, ours
from torch.nn import functional
from vision_calls import draw_boxes, draw_image

from examples import yolo

PHOTOGRAPH = torch.from_numpy(np.load(Path(__file__).parents[2] / "examples/astronaut.npy"))


@pytest.mark.parametrize("mode", ["bilinear", "bicubic"])
@pytest.mark.parametrize("antialias", [False, True])
def test_a_photograph_gets_pytorchs_bytes(mode, antialias, device):
    for image in PHOTOGRAPH, PHOTOGRAPH.contiguous(memory_format=torch.channels_last):
        for size in (224, 224), (37, 701), (1, 2):
            options = {"size": size, "mode": mode, "antialias": antialias}
            got = clt.interpolate(ours(image, device), **options)
            assert_same(got, functional.interpolate(image, **options), options)


def test_a_wide_image_gets_pytorchs_float32_positions():
    image = torch.rand(1, 1, 4, 3001, generator=torch.manual_seed(0))
    for mode in "nearest", "bilinear", "bicubic":
        got = torch.from_dlpack(clt.interpolate(ours(image, "host"), (3, 4099), mode=mode))
        wanted = functional.interpolate(image, (3, 4099), mode=mode)
        # Exact positions would be this far from PyTorch's in most columns.
        assert ((got - wanted).abs() > 1e-5).float().mean() < 0.2


def test_a_nan_spoils_only_the_outputs_whose_windows_hold_it(device):
    image = torch.rand(2, 3, 20, 30, generator=torch.manual_seed(0))
    image[1, 1, 7, 11] = torch.nan
    for mode in "bilinear", "bicubic":
        got = torch.from_dlpack(clt.interpolate(ours(image, device), (33, 47), mode=mode))
        assert got.isnan().equal(functional.interpolate(image, (33, 47), mode=mode).isnan())


def test_the_result_is_laid_out_as_pytorchs():
    draws = Draws("resized layout")
    for _ in range(300):
        image = draw_image(draws, "float32")
        if image.dim() > 2 and image.numel() and image.shape[1] > 1:
            wanted = functional.interpolate(image, 3).stride()
            assert clt.interpolate(ours(image, "host"), 3).stride() == wanted, image.stride()


def test_scale_factors_must_be_numbers():
    image = clt.zeros(1, 1, 2, 2, device="host")
    assert clt.interpolate(image, scale_factor=(np.float32(1.5), 3)).shape == (1, 1, 3, 6)
    with pytest.raises(TypeError, match="scale_factor must be a number or a list of numbers"):
        clt.interpolate(image, scale_factor=[2, "3"])


def test_nms_reads_back_only_its_count(device):
    boxes, scores = draw_boxes(Draws("boxes"), 2500, "float32")[:, :4], torch.rand(2500)
    our_boxes, our_scores = ours(boxes, device), ours(scores, device)
    before = clt.stats(device)
    kept = clt.nms(our_boxes, our_scores, 0.3)
    after = clt.stats(device)
    assert after["bytes_copied"] - before["bytes_copied"] == 8
    assert after["fallbacks"] == before["fallbacks"]
    assert_same(kept, vision_oracle.nms(boxes, scores, 0.3), "nms")


def test_the_yolo_example_prepares_a_photograph_as_pytorch_would(device):
    pixels = PHOTOGRAPH[0].permute(1, 2, 0)[:160].contiguous()
    height = round(640 * 160 / pixels.shape[1])
    resized = functional.interpolate(pixels.permute(2, 0, 1)[None], (height, 640), mode="bilinear")
    wanted = functional.pad(resized, [0, 0, 0, 640 - height], value=114) / 255
    assert_same(yolo.letterbox(ours(pixels, device)), wanted, "letterbox")


def test_the_yolo_example_keeps_the_boxes_that_the_oracle_does(device):
    predictions = torch.rand(1, 500, 7, generator=torch.manual_seed(0))
    predictions[..., 2:4] += predictions[..., :2]
    boxes, scores, classes = yolo.best_candidates(ours(predictions, device))
    candidates = [torch.from_dlpack(each)[0] for each in (boxes, scores, classes)]
    kept = vision_oracle.batched_nms(*candidates, 0.45)
    assert 10 < len(kept) < 290
    for got, all_of_them in zip(
        yolo.detections(ours(predictions, device)), candidates, strict=True
    ):
        assert_same(got, all_of_them[kept], "detections")
