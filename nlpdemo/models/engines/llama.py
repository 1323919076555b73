"""Llama, and Qwen2 which adds biases to it, as an ONNX graph.

Beside GPT-2 it has RMS normalisation, a gated feed-forward layer, keys and values that several
heads share, and positions that rotate the queries and keys instead of being added to the input.
"""

from typing import Any

import numpy as np
import torch

from nlpdemo.models.engines.graph import Graph
from nlpdemo.models.engines.protocol import Array

# The other kinds of rotation change with the length of the text, and so fit in no table.
_FIXED_ROTATIONS = ("default", "linear", "llama3", "yarn")


def is_llama(network: Any) -> bool:
    if type(network).__name__ not in ("LlamaForCausalLM", "Qwen2ForCausalLM"):
        return False
    config = network.config
    return (
        config.hidden_act == "silu"
        and config.rope_parameters["rope_type"] in _FIXED_ROTATIONS
        and "sliding_attention" not in getattr(config, "layer_types", ())
        and head_size(network) % 16 == 0  # which ONNX Runtime's rotation asks for
    )


def head_size(network: Any) -> int:
    return int(network.base_model.layers[0].self_attn.head_dim)


def word_vectors(network: Any) -> torch.Tensor:
    """The graph has its own packed copy of these, to score the next token with.

    This one is only looked up in, so it takes 16 bits where the model was published in 16.
    """
    table: torch.Tensor = network.get_input_embeddings().weight.detach()
    half = table.bfloat16()
    exact = all(
        torch.equal(x.float(), y) for x, y in zip(half.chunk(64), table.chunk(64), strict=True)
    )
    return half if exact else table.clone()


def rotations(network: Any) -> tuple[Array, Array]:
    """The cosine and the sine of each angle, (positions, head size / 2)."""
    places = torch.arange(network.config.max_position_embeddings)[None]
    tables = network.base_model.rotary_emb(torch.zeros(1), places)
    cosines, sines = (x[0, :, : head_size(network) // 2].contiguous().numpy() for x in tables)
    return cosines, sines


def rotate(vectors: Array, cosines: Array, sines: Array) -> Array:
    """Each number of a vector's first half turns with the same one of its second half."""
    first, second = np.split(vectors, 2, axis=-1)  # (heads, tokens, head size / 2)
    cos, sin = cosines[: first.shape[1]], sines[: first.shape[1]]
    return np.concatenate([first * cos - second * sin, second * cos + first * sin], axis=-1)


def decoder(graph: Graph, network: Any) -> list[str]:
    """It has the inputs and outputs of `networks.decoder`, and its rows are as independent."""
    base, config = network.base_model, network.config
    x, cache, projections = graph.input("x", 3), list[str](), list[str]()
    lengths = graph.input("last", 1, np.int32), graph.input("longest", 0, np.int32)
    kept = graph.input("kept", 1, np.int64)
    angles = [graph.constant(table) for table in rotations(network)]
    heads = {"num_heads": config.num_attention_heads, "kv_num_heads": config.num_key_value_heads}

    def linear(x: str, *layers: Any) -> str:
        """Several layers that read the same input are one product."""
        product = graph.op("FusedMatMul", x, _joined([y.weight for y in layers]), transB=1)
        if layers[0].bias is None:
            return product
        return graph.op("Add", product, _joined([y.bias for y in layers]))

    def norm(x: str, layer: Any) -> str:
        gain, epsilon = layer.weight.detach().numpy(), layer.variance_epsilon
        return graph.op("SimplifiedLayerNormalization", x, gain, epsilon=epsilon)

    for block in base.layers:
        attention, mlp = block.self_attn, block.mlp
        past = [graph.input(f"past{len(cache) + i}", 4) for i in range(2)]
        normed = norm(x, block.input_layernorm)
        qkv = linear(normed, attention.q_proj, attention.k_proj, attention.v_proj)
        attended, *present = graph.ops(
            "GroupQueryAttention", 3, qkv, "", "", *past, *lengths, *angles, do_rotary=1, **heads
        )
        cache += present
        projections.append(qkv)
        if block is base.layers[-1]:  # from here on, only the tokens to score are of any use
            attended, x = (graph.op("Gather", rows, kept, axis=1) for rows in (attended, x))
        x = graph.op("Add", x, linear(attended, attention.o_proj))
        normed = norm(x, block.post_attention_layernorm)
        gate = graph.op("QuickGelu", linear(normed, mlp.gate_proj), alpha=1.0)  # x · sigmoid(x)
        wide = graph.op("Mul", gate, linear(normed, mlp.up_proj))
        x = graph.op("Add", x, linear(wide, mlp.down_proj))
    return [linear(norm(x, base.norm), network.lm_head), *cache, *projections]


def _joined(tensors: list[torch.Tensor]) -> Array:
    """A single one is not copied."""
    return (torch.cat(tensors) if len(tensors) > 1 else tensors[0]).detach().numpy()
