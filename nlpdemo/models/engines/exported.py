"""Any torch module in ONNX Runtime, by way of torch's own exporter."""

import io
import logging
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import onnx
import torch

from nlpdemo import settings
from nlpdemo.models.engines.graph import OPSET, Graph

Run = Callable[..., list[Any]]  # from arrays to arrays
TOLERANCE = 1e-3
# The tracing exporter needs no other package, and takes a few seconds.
_TRACING = {"dynamo": False, "export_params": False, "do_constant_folding": False}


def runner(module: torch.nn.Module, trials: Sequence[Sequence[Any]]) -> Run:
    """It is traced on the first trial's inputs. Unless it then passes all, it stays in torch."""

    @torch.inference_mode()
    def plain(*arrays: Any) -> list[Any]:
        return [part.numpy() for part in module(*map(torch.from_numpy, arrays))]

    module.eval()
    if settings.float32():
        return plain
    try:
        fast = _exported(module, trials[0])
        for trial in trials:
            for ours, theirs in zip(fast(*trial), plain(*trial), strict=True):
                np.testing.assert_allclose(ours, theirs, TOLERANCE, TOLERANCE)
    except MemoryError:
        raise
    except Exception as error:  # the exporter and the runtime each have types of their own
        logging.getLogger(__name__).warning("A network stays in torch: %.200s", error)
        return plain
    return fast


def _exported(module: torch.nn.Module, example: Sequence[Any]) -> Run:
    """The weights are left out of the export, which would copy them several times over."""
    axes = {f"input{i}": list(range(array.ndim)) for i, array in enumerate(example)}
    names, file = list(axes), io.BytesIO()
    options: dict[str, Any] = {"input_names": names, "dynamic_axes": axes, "opset_version": OPSET}
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        inputs = tuple(map(torch.from_numpy, example))
        torch.onnx.export(module, inputs, file, **options, **_TRACING)  # type: ignore[arg-type]
    traced, graph = onnx.load_from_string(file.getvalue()).graph, Graph()
    weights = {name: values.numpy() for name, values in module.state_dict().items()}
    graph.inputs += [x for x in traced.input if x.name not in weights]
    for node in traced.node:
        # A tied weight has a second name, and a linear layer's is turned before it is used.
        if node.op_type in ("Identity", "Transpose") and node.input[0] in weights:
            values = weights[node.input[0]]
            weights[node.output[0]] = values.T if node.op_type == "Transpose" else values
            continue
        for place, name in enumerate(node.input):
            if name in weights:  # only a few rows of an embedding table are ever read
                keep = graph.borrow if node.op_type == "Gather" else graph.constant
                node.input[place] = keep(weights[name])
        graph.nodes.append(node)
    session = graph.session([x.name for x in traced.output], optimise=True)
    borrowed = graph.borrowed

    def fast(*arrays: Any) -> list[Any]:
        return list(session.run(None, dict(zip(names, arrays, strict=True)) | borrowed))

    return fast
