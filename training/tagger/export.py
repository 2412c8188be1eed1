"""Write a fitted student as the files that the package ships."""

from __future__ import annotations

import copy
import hashlib
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from network import STEPS, Network, WordEncoder
from numpy.typing import NDArray
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from newsgraph.ingest.tagger.builtin import UNSIGNED_ZERO

# Seven-bit weights: with eight, the 16-bit sums overflow on processors without VNNI.
LARGEST_WEIGHT = 63
LEXICON_STEPS = 8
"""The lexicon is most of the file, so it is rounded to this many steps to one unit."""


class _IntegerProduct(torch.autograd.Function):
    """Exports as ONNX's MatMulInteger, whose fast form wants an unsigned left side."""

    @staticmethod
    def forward(context: Any, rows: Tensor, weights: Tensor) -> Tensor:
        return (rows.int() - UNSIGNED_ZERO) @ weights.int()

    @staticmethod
    def symbolic(graph: Any, rows: Any, weights: Any) -> Any:
        zero = graph.op("Constant", value_t=torch.tensor(UNSIGNED_ZERO, dtype=torch.uint8))
        product = graph.op("MatMulInteger", rows, weights, zero)
        return product.setType(
            rows.type().with_dtype(torch.int32).with_sizes([None, weights.type().sizes()[1]])
        )


class _IntegerRead(nn.Module):
    """The first layer. Word vectors are whole numbers already, so they skip the trip through floats."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        step = layer.weight.abs().amax(dim=1) / LARGEST_WEIGHT
        self.weights = (layer.weight.T / step).round().to(torch.int8).contiguous()
        self.scale, self.bias = step / STEPS, layer.bias

    def forward(self, windows: Tensor) -> Tensor:
        return _IntegerProduct.apply(windows, self.weights).float() * self.scale + self.bias


class _Shipped(nn.Module):
    """The network as the tagger calls it: bytes in, probabilities out."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = copy.deepcopy(network)
        self.network.read = _IntegerRead(network.read)

    def forward(self, windows: Tensor, groups: Tensor, follows: Tensor) -> tuple[Tensor, Tensor]:
        classes, joins = self.network(windows, groups, follows)
        return classes.softmax(dim=1), joins.sigmoid()


@torch.no_grad()
def export(
    encoder: WordEncoder, network: Network, keys: NDArray[np.uint32], inner: dict[str, int], folder: Path
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    lexicon = torch.cat([encoder.lexicon(rows.float()) for rows in encoder.knowledge.split(20_000)])
    np.savez_compressed(
        folder / "words.npz",
        keys=keys,
        lexicon=_int8((lexicon * LEXICON_STEPS).round() / LEXICON_STEPS),
        features=_int8(encoder.features.weight),
        inner=np.array(json.dumps(inner)),
    )
    inputs = {
        "windows": torch.zeros((3, network.read.in_features), dtype=torch.uint8),
        "groups": torch.arange(3),
        "follows": torch.zeros((3, 1)),
    }
    with tempfile.TemporaryDirectory() as scratch:
        exact = Path(scratch, "network.onnx")
        torch.onnx.export(
            _Shipped(network).eval(),
            tuple(inputs.values()),
            exact,
            input_names=list(inputs),
            output_names=["classes", "joins"],
            dynamic_axes={name: {0: "candidates"} for name in inputs},
            opset_version=18,
            dynamo=False,
        )
        quantize_dynamic(exact, folder / "network.onnx", ["MatMul"], per_channel=True, reduce_range=True)
    weights = b"".join((folder / name).read_bytes() for name in ("network.onnx", "words.npz"))
    (folder / "digest.txt").write_text(hashlib.sha256(weights).hexdigest()[:12] + "\n", encoding="ascii")


def _int8(values: Tensor) -> NDArray[np.int8]:
    return (values * STEPS).round().clamp(-127, 127).to(torch.int8).numpy()
