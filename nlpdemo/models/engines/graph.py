"""Writes an ONNX graph operator by operator, straight from a network's weights.

An exporter would take tens of seconds, and its result would have to be kept on disk. This takes
about one, and keeps nothing.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper

from nlpdemo import settings
from nlpdemo.models.engines.protocol import Array

_FUSED = ("FastGelu", "FusedMatMul", "GroupQueryAttention", "MultiHeadAttention", "QuickGelu")
_RUNTIME = "com.microsoft"  # the operators that ONNX Runtime adds to the standard ones
OPSET = 20  # the latest that torch's tracing exporter writes


class Graph:
    """Each method adds operators, and returns the name of their result."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.inputs: list[Any] = []
        self.constants: list[Any] = []
        self.matrices: dict[str, Any] = {}  # large constants, which are handed over apart
        self.borrowed: dict[str, Any] = {}  # inputs that are the same in every run

    def input(self, name: str, rank: int, kind: type = np.float32) -> str:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
        self.inputs.append(helper.make_tensor_value_info(name, element, [None] * rank))
        return name

    def borrow(self, weights: Array) -> str:
        """The runtime would copy a constant. These it reads where they lie."""
        self.borrowed[name := f"borrowed{len(self.borrowed)}"] = weights
        return self.input(name, weights.ndim)

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, count: int, *inputs: Any, **attributes: Any) -> list[str]:
        """An input is a name, or else an array to keep as a constant."""
        names = [x if isinstance(x, str) else self.constant(np.asarray(x)) for x in inputs]
        outputs = [f"{kind}{len(self.nodes)}.{i}" for i in range(count)]
        domain = _RUNTIME if kind in _FUSED else ""
        self.nodes.append(helper.make_node(kind, names, outputs, domain=domain, **attributes))
        return outputs

    def session(self, outputs: Sequence[str], optimise: bool = False) -> Any:
        results = list(map(helper.make_empty_tensor_value_info, outputs))
        model = helper.make_model(
            helper.make_graph(self.nodes, "network", self.inputs, results, self.constants),
            opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid(_RUNTIME, 1)],
            ir_version=10,
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = settings.cores()
        if not optimise:
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False  # it would keep a plan for each shape of input
        options.enable_cpu_mem_arena = False  # it would keep the memory of the largest for ever
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_external_initializers(list(self.matrices), list(self.matrices.values()))
        return onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )

    def constant(self, value: Any) -> str:
        name = f"constant{len(self.constants)}"
        if value.ndim < 2:
            self.constants.append(onnx.numpy_helper.from_array(value, name))
            return name
        self.matrices[name] = onnxruntime.OrtValue.ortvalue_from_numpy(np.ascontiguousarray(value))
        stub = onnx.TensorProto(name=name, dims=value.shape, data_type=onnx.TensorProto.FLOAT)
        stub.data_location = onnx.TensorProto.EXTERNAL
        stub.external_data.add(key="location", value="memory")
        self.constants.append(stub)
        return name
