"""GPT-2's speed in llama.cpp at 8 bits. Its figure is for the network alone, with no sampling."""

import importlib.util
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any


def tokens_a_second(writer: Any, tokens: int) -> float | None:
    if not (shutil.which("llama-bench") and importlib.util.find_spec("gguf")):
        return None
    with tempfile.TemporaryDirectory() as folder:
        _convert(writer.model, writer.tokenizer, file := Path(folder) / "gpt2.gguf")
        options = {"-m": file, "-p": 0, "-n": tokens, "-t": os.cpu_count(), "-o": "json"}
        command = ["llama-bench", *(str(word) for pair in options.items() for word in pair)]
        (result,) = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return float(result["avg_ts"])


def _convert(network: Any, tokenizer: Any, file: Path) -> None:
    import gguf

    config, out = network.config, gguf.GGUFWriter(file, "gpt2")
    out.add_block_count(config.n_layer)
    out.add_context_length(config.n_positions)
    out.add_embedding_length(config.n_embd)
    out.add_feed_forward_length(4 * config.n_embd)
    out.add_head_count(config.n_head)
    out.add_layer_norm_eps(config.layer_norm_epsilon)
    pieces = json.loads(tokenizer.backend_tokenizer.to_str())["model"]
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("gpt-2")
    out.add_token_list(sorted(pieces["vocab"], key=pieces["vocab"].get))
    out.add_token_merges([" ".join(pair) for pair in pieces["merges"]])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GPT2, config.n_layer)
    for name, tensor in network.named_parameters():
        weights, own = tensor.detach().numpy(), names.get_name(name, (".weight", ".bias"))
        if weights.ndim == 1 or "wpe" in name:
            out.add_tensor(own, weights)
        else:
            matrix, kind = (
                weights.T.copy() if ".c_" in name else weights,
                gguf.GGMLQuantizationType.Q8_0,
            )
            out.add_tensor(own, gguf.quantize(matrix, kind), raw_dtype=kind)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
