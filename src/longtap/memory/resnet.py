"""ResNet-18 up to its pooled features, in numpy, from the weights as timm publishes them."""

from collections.abc import Mapping

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from longtap.memory.clusters import Vectors

FEATURES = 512
_MEAN, _SPREAD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)


def features(weights: Mapping[str, Vectors], pixels: Vectors) -> Vectors:
    """`pixels` is height by width by RGB, from 0 to 1."""

    def convolve(x: Vectors, convolution: str, norm: str, stride: int) -> Vectors:
        kernel = weights[f"{convolution}.weight"]
        x = np.tensordot(_windows(x, kernel.shape[-1], stride), kernel, axes=([2, 3, 4], [1, 2, 3]))
        gain = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + 1e-5)
        return np.asarray((x - weights[f"{norm}.running_mean"]) * gain + weights[f"{norm}.bias"], np.float32)

    x = convolve((pixels - _MEAN) / _SPREAD, "conv1", "bn1", 2).clip(0)
    x = _windows(x, 3, 2).max(axis=(3, 4))
    for block in (f"layer{layer}.{number}" for layer in (1, 2, 3, 4) for number in (0, 1)):
        halves = f"{block}.downsample.0.weight" in weights
        inner = convolve(x, f"{block}.conv1", f"{block}.bn1", 2 if halves else 1).clip(0)
        shortcut = convolve(x, f"{block}.downsample.0", f"{block}.downsample.1", 2) if halves else x
        x = (convolve(inner, f"{block}.conv2", f"{block}.bn2", 1) + shortcut).clip(0)
    return np.asarray(x.mean(axis=(0, 1)), np.float32)


def _windows(x: Vectors, size: int, stride: int) -> Vectors:
    margin = (size // 2, size // 2)
    return sliding_window_view(np.pad(x, (margin, margin, (0, 0))), (size, size), axis=(0, 1))[::stride, ::stride]
