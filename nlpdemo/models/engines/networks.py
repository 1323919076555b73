"""BERT, DistilBERT and GPT-2 as ONNX graphs. Each reads its weights from the torch network."""

from typing import Any

import numpy as np
import torch

from nlpdemo.models.engines.graph import Graph
from nlpdemo.models.engines.plain import has_segments
from nlpdemo.models.engines.protocol import Array

_ACTIVATIONS = {"gelu": "Gelu", "gelu_new": "FastGelu", "relu": "Relu"}
_HEADS = ("Model", "ForSequenceClassification", "ForTokenClassification", "ForQuestionAnswering")
_KNOWN = ("GPT2LMHeadModel", *(f"Bert{head}" for head in _HEADS))


def is_known(network: Any) -> bool:
    config = network.config
    kind = type(network).__name__.removeprefix("Distil")
    has_graph = kind in _KNOWN or is_causal_bert(network) or _is_frozen_bert(network)
    return has_graph and _activation(config) in _ACTIVATIONS


def _is_frozen_bert(network: Any) -> bool:
    return type(network).__name__ == "HiddenStates" and network.config.model_type == "bert"


def is_causal_bert(network: Any) -> bool:
    return type(network).__name__ == "CausalBert"


def embeddings(network: Any) -> tuple[Array, Array]:
    """The vectors of the tokens and of the positions. Their sum is a graph's input."""
    base = network.base_model
    if hasattr(base, "wte"):
        # Copies, as the graph has its own of all else, and the network can then be let go.
        return _array(base.wte.weight).copy(), _array(base.wpe.weight).copy()
    tables = base.embeddings
    kinds = getattr(tables, "token_type_embeddings", None)
    places = _array(tables.position_embeddings.weight) + (_array(kinds.weight[0]) if kinds else 0)
    return _array(tables.word_embeddings.weight), places


def second_segment(network: Any) -> Array:
    """What a token's input gains by being in the second text of a pair."""
    if not has_segments(network.config):
        return np.zeros(1, np.float32)
    first, second, *_ = network.base_model.embeddings.token_type_embeddings.weight
    return _array(second - first)


def encoder(graph: Graph, network: Any) -> list[str]:
    """Its output is the logits, or the last states where there is no head.

    All the rows' tokens lie one after another: (tokens, width).
    """
    base, config = network.base_model, network.config
    x = _norm(graph, graph.input("x", 2), base.embeddings.LayerNorm)
    padding = graph.input("padding", 2, np.int32)  # (rows, length), and 0 where there is no token
    by_row = graph.op("Concat", graph.op("Shape", padding), np.array([-1]), axis=0)
    flat = np.array([-1, config.hidden_size])
    classifies = type(network).__name__.endswith("SequenceClassification")
    blocks = (base.encoder if hasattr(base, "encoder") else base.transformer).layer
    # No adapter reads these networks' weights, so the runtime may pack them, which is faster.
    packs = type(network).__name__ in ("BertModel", "DistilBertForQuestionAnswering")
    packs &= not hasattr(network, "peft_config")
    states, linear = [x], _packed if packs else _linear
    for block in blocks:
        *projections, merge, widen, narrow = _linear_maps(block)
        first_norm, second_norm = _parts(block, torch.nn.LayerNorm)
        qkv = [graph.op("Reshape", linear(graph, x, layer), by_row) for layer in projections]
        heads = config.num_attention_heads
        attended = graph.op("MultiHeadAttention", *qkv, "", padding, num_heads=heads)
        if classifies and block is blocks[-1]:  # from here on, only [CLS] is of any use
            attended, x = (
                graph.op("Gather", rows, np.int64(0), axis=1)
                for rows in (attended, graph.op("Reshape", x, by_row))
            )
        merged = linear(graph, graph.op("Reshape", attended, flat), merge)
        x = _norm(graph, graph.op("Add", x, merged), first_norm)
        if packs:
            narrowed = _packed(graph, _activate(graph, _packed(graph, x, widen), config), narrow)
        else:
            wide = _activate(graph, _columns(graph, x, widen), config)
            narrowed = graph.op("Transpose", _columns(graph, wide, narrow, given_rows=False))
        x = _norm(graph, graph.op("Add", x, narrowed), second_norm)
        states.append(x)
    if _is_frozen_bert(network):
        chosen = graph.op("Concat", *(states[layer] for layer in network.layers), axis=1)
        return [graph.op("Reshape", chosen, by_row)]
    if not classifies:
        head = getattr(network, "classifier", None) or getattr(network, "qa_outputs", None)
        return [graph.op("Reshape", _linear(graph, x, head) if head else x, by_row)]
    distilled = hasattr(network, "pre_classifier")
    pooler = network.pre_classifier if distilled else base.pooler.dense
    x = graph.op("Relu" if distilled else "Tanh", _linear(graph, x, pooler))
    return [_linear(graph, x, network.classifier)]


def _packed(graph: Graph, x: str, layer: Any) -> str:
    return graph.op("Gemm", x, _array(layer.weight), _array(layer.bias), transB=1)


def _linear(graph: Graph, x: str, layer: Any) -> str:
    return graph.op("Transpose", _columns(graph, x, layer))


def _columns(graph: Graph, x: str, layer: Any, given_rows: bool = True) -> str:
    """W xᵀ + b, with a column for each token.

    With the weights on the left they need no packing, so no second copy of them is kept.
    """
    layer = _trained(layer)
    rest: Any = _array(layer.bias)[:, None]
    if factors := _lora(layer):  # B A xᵀ joins the bias, and W stays as other adapters need it
        up, down = map(graph.borrow, factors)
        rest = graph.op("Gemm", up, graph.op("Gemm", down, x, transB=given_rows), rest)
    return graph.op("Gemm", graph.borrow(_array(layer.weight)), x, rest, transB=given_rows)


def decoder(graph: Graph, network: Any) -> list[str]:
    """Its outputs are the logits, then each layer's keys and values, then each layer's projections.

    No row's numbers depend on the other rows, down to the last bit, so that a seed gives the same
    text in a crowd as alone. Attention covers each row's own length and never its padding, and a
    product with packed weights sums in the same order for any number of rows.
    """
    base, config = network.base_model, network.config
    x, cache, projections = graph.input("x", 3), list[str](), list[str]()
    lengths = graph.input("last", 1, np.int32), graph.input("longest", 0, np.int32)
    heads = {"num_heads": config.num_attention_heads, "kv_num_heads": config.num_attention_heads}

    def linear(x: str, layer: Any) -> str:
        """GPT-2 stores its matrices as (inputs, outputs)."""
        return graph.op("Add", graph.op("MatMul", x, _array(layer.weight)), _array(layer.bias))

    for block in base.h:
        past = [graph.input(f"past{len(cache) + i}", 4) for i in range(2)]
        qkv = linear(_norm(graph, x, block.ln_1), block.attn.c_attn)
        attended, *present = graph.ops(
            "GroupQueryAttention", 3, qkv, "", "", *past, *lengths, **heads
        )
        cache += present
        projections.append(qkv)
        x = graph.op("Add", x, linear(attended, block.attn.c_proj))
        wide = _activate(graph, linear(_norm(graph, x, block.ln_2), block.mlp.c_fc), config)
        x = graph.op("Add", x, linear(wide, block.mlp.c_proj))
    x = _norm(graph, graph.op("Gather", x, graph.input("kept", 1, np.int64), axis=1), base.ln_f)
    logits = graph.op("FusedMatMul", x, _array(network.lm_head.weight), transB=1)
    return [logits, *cache, *projections]


def causal_bert(graph: Graph, network: Any) -> list[str]:
    """As `decoder`, without the projections. Its input is the new tokens and then the masks."""
    config, head = network.config, network.cls.predictions
    x, cache = _norm(graph, graph.input("x", 3), network.bert.embeddings.LayerNorm), list[str]()
    sizes, hidden = graph.input("sizes", 1, np.int64), graph.input("hidden", 4)
    lengths = graph.input("last", 1, np.int32), graph.input("longest", 0, np.int32)
    with_masks = graph.input("last_mask", 1, np.int32), graph.input("longest_mask", 0, np.int32)
    heads = {"num_heads": config.num_attention_heads, "kv_num_heads": config.num_attention_heads}

    def linear(x: str, *layers: Any) -> str:
        """Packed weights are a copy in any case, so here the adapter is merged into them."""
        weights = np.concatenate([_merged(layer) for layer in layers]).T
        bias = np.concatenate([_array(layer.bias) for layer in layers])
        return graph.op("Add", graph.op("MatMul", x, weights), bias)

    for block in network.bert.encoder.layer:
        *projections, merge, widen, narrow = _linear_maps(block)
        first_norm, second_norm = _parts(block, torch.nn.LayerNorm)
        past = [graph.input(f"past{len(cache) + i}", 4) for i in range(2)]
        text, masks = graph.ops("Split", 2, linear(x, *projections), sizes, axis=1)
        read, *present = graph.ops("GroupQueryAttention", 3, text, "", "", *past, *lengths, **heads)
        guessed, *_ = graph.ops(
            "GroupQueryAttention",
            3,
            masks,
            "",
            "",
            *present,
            *with_masks,
            "",
            "",
            "",
            hidden,
            **heads,
        )
        cache += present
        attended = linear(graph.op("Concat", read, guessed, axis=1), merge)
        x = _norm(graph, graph.op("Add", x, attended), first_norm)
        narrowed = linear(_activate(graph, linear(x, widen), config), narrow)
        x = _norm(graph, graph.op("Add", x, narrowed), second_norm)
    _, x = graph.ops("Split", 2, x, sizes, axis=1)
    x = _activate(graph, linear(x, head.transform.dense), config)
    x = _norm(graph, x, head.transform.LayerNorm)
    logits = graph.op("MatMul", x, _array(head.decoder.weight[network.rows]).T)
    return [graph.op("Add", logits, _array(head.bias[network.rows])), *cache]


def _linear_maps(module: Any) -> list[Any]:
    """In order. One with a LoRA adapter counts once, though it holds three."""
    if isinstance(module, torch.nn.Linear) or hasattr(module, "lora_A"):
        return [module]
    return [layer for child in module.children() for layer in _linear_maps(child)]


def _trained(layer: Any) -> Any:
    """peft keeps the trained copy of a head beside the one that it started from."""
    return layer.modules_to_save["default"] if hasattr(layer, "modules_to_save") else layer


def _lora(layer: Any) -> tuple[Array, Array] | None:
    """The thin matrices B and A, whose product an adapter adds to the layer's weights."""
    if not hasattr(layer, "lora_A"):
        return None
    up, down = (_array(factor["default"].weight) for factor in (layer.lora_B, layer.lora_A))
    return up * np.float32(layer.scaling["default"]), down


def _merged(layer: Any) -> Array:
    weights, factors = _array(layer.weight), _lora(layer)
    return weights + factors[0] @ factors[1] if factors else weights


def _activate(graph: Graph, x: str, config: Any) -> str:
    return graph.op(_ACTIVATIONS[_activation(config)], x)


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
