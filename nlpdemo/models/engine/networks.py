"""BERT, DistilBERT and GPT-2 as ONNX graphs. Each reads its weights from the torch network."""

from typing import Any

import numpy as np
import torch

from nlpdemo.models.engine.graph import Graph
from nlpdemo.models.engine.protocol import Array, Tokens

_ACTIVATIONS = {"gelu": "Gelu", "gelu_new": "FastGelu", "relu": "Relu"}


def is_known(network: Any) -> bool:
    config = network.config
    kind = type(network).__name__.removeprefix("Distil")
    known = ("BertForSequenceClassification", "BertForTokenClassification", "GPT2LMHeadModel")
    return kind in known and _activation(config) in _ACTIVATIONS


def embeddings(network: Any) -> tuple[Array, Array]:
    """The vectors of the tokens and of the positions. Their sum is a graph's input."""
    base = network.base_model
    if network.can_generate():
        return _array(base.wte.weight), _array(base.wpe.weight)
    tables = base.embeddings
    kinds = getattr(tables, "token_type_embeddings", None)
    places = _array(tables.position_embeddings.weight) + (_array(kinds.weight[0]) if kinds else 0)
    return _array(tables.word_embeddings.weight).copy(), places  # so that the network can go


def encoder(graph: Graph, network: Any) -> list[str]:
    """Its output is the logits."""
    base, config = network.base_model, network.config
    x, barred = _norm(graph, graph.input("x", 3), base.embeddings.LayerNorm), _barred(graph)
    for block in (base.encoder if hasattr(base, "encoder") else base.transformer).layer:
        *asking, merge, widen, narrow = _parts(block, torch.nn.Linear)
        first_norm, second_norm = _parts(block, torch.nn.LayerNorm)
        (attended,) = _attend(graph, _linear(graph, x, *asking), barred, config)
        x = _norm(graph, graph.op("Add", x, _linear(graph, attended, merge)), first_norm)
        wide = _activate(graph, _linear(graph, x, widen), config)
        x = _norm(graph, graph.op("Add", x, _linear(graph, wide, narrow)), second_norm)
    if type(network).__name__.endswith("SequenceClassification"):
        distilled = hasattr(network, "pre_classifier")
        pooler = network.pre_classifier if distilled else base.pooler.dense
        opening = graph.op("Gather", x, np.int64(0), axis=1)  # [CLS]
        x = graph.op("Relu" if distilled else "Tanh", _linear(graph, opening, pooler, exact=True))
    return [_linear(graph, x, network.classifier, exact=True)]


def decoder(graph: Graph, network: Any, sample: Tokens) -> list[str]:
    """Its outputs are the logits, and then each layer's keys and values."""
    base, config = network.base_model, network.config
    x, barred, memory = graph.input("x", 3), _barred(graph), list[str]()
    for block in base.h:
        past = [graph.input(f"past{len(memory) + i}", 4) for i in range(2)]
        asking = _linear(graph, _norm(graph, x, block.ln_1), block.attn.c_attn)
        attended, *present = _attend(graph, asking, barred, config, *past)
        memory += present
        x = graph.op("Add", x, _linear(graph, attended, block.attn.c_proj))
        wide = _activate(graph, _linear(graph, _norm(graph, x, block.ln_2), block.mlp.c_fc), config)
        x = graph.op("Add", x, _linear(graph, wide, block.mlp.c_proj))
    x = _norm(graph, graph.op("Gather", x, graph.input("kept", 1, whole=True), axis=1), base.ln_f)
    return [_vocabulary_scores(graph, x, network, sample), *memory]


def _vocabulary_scores(graph: Graph, x: str, network: Any, sample: Tokens) -> str:
    """A few of GPT-2's last features are a hundred times the rest, and rounding would lose those.

    So each is centred, and evened out against its weights. None of this changes the softmax.
    """
    with torch.inference_mode():
        states = network.base_model(torch.tensor([sample])).last_hidden_state[0]
        weights = network.lm_head.weight - network.lm_head.weight.mean(0)  # (vocabulary, width)
        middle, scale = states.mean(0), ((states.std(0) + 1e-6) / (weights.std(0) + 1e-6)).sqrt()
        bias = weights @ middle
        weights *= scale
    evened = graph.op("Div", graph.op("Sub", x, _array(middle)), _array(scale))
    return graph.linear(evened, _array(weights), _array(bias))


def _barred(graph: Graph) -> str:
    """What to add to the attention scores, (rows, 1, asking token, other token)."""
    return graph.input("barred", 4)


def _attend(graph: Graph, asking: str, barred: str, config: Any, *past: str) -> list[str]:
    thirds = graph.ops("Split", 3, asking, axis=2, num_outputs=3)  # queries, keys and values
    heads = config.num_attention_heads
    return graph.ops(
        "MultiHeadAttention", 1 + len(past), *thirds, "", "", barred, *past, num_heads=heads
    )


def _activate(graph: Graph, x: str, config: Any) -> str:
    return graph.op(_ACTIVATIONS[_activation(config)], x)


def _linear(graph: Graph, x: str, *layers: Any, exact: bool = False) -> str:
    """Several layers side by side are one product. GPT-2 stores its matrices transposed."""
    matrices = [y.weight if isinstance(y, torch.nn.Linear) else y.weight.T for y in layers]
    bias = np.concatenate([_array(layer.bias) for layer in layers])
    return graph.linear(x, _array(torch.cat(matrices).contiguous()), bias, exact)


def _norm(graph: Graph, x: str, layer: Any) -> str:
    gain, bias = _array(layer.weight), _array(layer.bias)
    return graph.op("LayerNormalization", x, gain, bias, epsilon=layer.eps)


def _activation(config: Any) -> str:
    names = ("hidden_act", "activation", "activation_function")
    return str(next((getattr(config, name) for name in names if hasattr(config, name)), ""))


def _parts(block: Any, kind: type) -> list[Any]:
    return [part for part in block.modules() if isinstance(part, kind)]


def _array(tensor: Any) -> Array:
    array: Array = tensor.detach().numpy()
    return array
