"""A loaded Transformer's weights by name, for code that does the network's sums itself."""

from pathlib import Path

from torch import Tensor
from transformers.modeling_utils import load_state_dict

from nlpdemo.models.engines.plain import PlainEngine
from nlpdemo.models.transformer import Transformer


def raw_weights(model: Transformer, folder: Path) -> dict[str, Tensor]:
    """They are not copied, unless they are stored in 16 bits or in torch's oldest format.

    Where torch runs the network, they are its own tensors. ONNX Runtime does not give its weights
    back, so then the files are mapped into memory for as long as the caller keeps the result.
    """
    if isinstance(model.engine, PlainEngine):
        named = model.engine.network.state_dict()
    else:
        files = [*folder.glob("model*.safetensors")] or folder.glob("pytorch_model*.bin")
        named = {name: x for file in files for name, x in load_state_dict(file).items()}
    return {
        name.removeprefix("transformer.").removeprefix("bert."): x.float()
        for name, x in named.items()
    }
