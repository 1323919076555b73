"""Writes an ONNX graph operator by operator, straight from a network's weights.

An exporter would take tens of seconds, and its result would have to be kept on disk. This takes
about one, and keeps nothing.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from numpy.typing import NDArray
from onnx import helper

from nlpdemo import settings
from nlpdemo.models.engine.protocol import Array

_FUSED = ("FastGelu", "MatMulNBits", "MultiHeadAttention")
_RUNTIME = "com.microsoft"  # the operators that ONNX Runtime adds to the standard ones


def quantise(weights: Array, block: int) -> tuple[NDArray[np.uint8], Array]:
    """(outputs, inputs) as one byte each, with a scale for each `block` of a row. Spoils them."""
    blocks = torch.from_numpy(weights).reshape(len(weights), -1, block)
    scales = torch.maximum(blocks.amax(2), -blocks.amin(2)).clamp(min=1e-12) / 127
    rounded = blocks.div_(scales[..., None]).round_().add_(128).to(torch.uint8)
    return rounded.numpy(), scales.numpy()


class Graph:
    """Each method adds operators, and returns the name of their result."""

    def __init__(self, block: int | None) -> None:
        self.block = block  # None keeps float32
        self.nodes: list[Any] = []
        self.inputs: list[Any] = []
        self.constants: list[Any] = []

    def input(self, name: str, rank: int, whole: bool = False) -> str:
        kind = onnx.TensorProto.INT64 if whole else onnx.TensorProto.FLOAT
        self.inputs.append(helper.make_tensor_value_info(name, kind, [None] * rank))
        return name

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, count: int, *inputs: Any, **attributes: Any) -> list[str]:
        """An input is a name, or else an array to keep as a constant."""
        names = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        outputs = [f"{kind}{len(self.nodes)}.{i}" for i in range(count)]
        domain = _RUNTIME if kind in _FUSED else ""
        self.nodes.append(helper.make_node(kind, names, outputs, domain=domain, **attributes))
        return outputs

    def linear(self, x: str, weights: Array, bias: Array, exact: bool = False) -> str:
        """x Wᵀ + b. In 8 bits, x too is rounded block by block, so no row affects another."""
        outputs, inputs = weights.shape
        if exact or not self.block or inputs % self.block:
            return self.op("Add", self.op("MatMul", x, weights.T), bias)
        sizes = {"K": inputs, "N": outputs, "bits": 8, "block_size": self.block}
        rounded = quantise(weights, self.block)
        return self.op("MatMulNBits", x, *rounded, "", "", bias, accuracy_level=4, **sizes)

    def session(self, outputs: Sequence[str]) -> Any:
        results = [helper.make_tensor_value_info(x, onnx.TensorProto.FLOAT, None) for x in outputs]
        model = helper.make_model(
            helper.make_graph(self.nodes, "network", self.inputs, results),
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(_RUNTIME, 1)],
            ir_version=10,
        )
        while self.constants:
            model.graph.initializer.append(self.constants.pop())
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = settings.cores()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False  # it would keep a plan for each shape of input
        options.enable_cpu_mem_arena = False  # and this, the memory of the largest for ever
        options.add_session_config_entry("session.force_spinning_stop", "1")
        session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )
        session._model_bytes = None  # a second copy of the weights, kept for changing providers
        return session

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(onnx.numpy_helper.from_array(np.asarray(value), name))
        return name
