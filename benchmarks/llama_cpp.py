"""Our decoders in llama.cpp. It needs that project's programs on PATH, and the package `gguf`."""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from nlpdemo import settings


def is_installed() -> bool:
    programs = map(shutil.which, ("llama-bench", "llama-completion"))
    return all(programs) and importlib.util.find_spec("gguf") is not None


def tokens_a_second(writer: Any, tokens: int) -> float | None:
    """At 8 bits, for the network alone, with no sampling."""
    if not is_installed():
        return None
    with tempfile.TemporaryDirectory() as folder:
        convert(writer.model, writer.tokenizer, file := Path(folder) / "model.gguf", "Q8_0")
        (result,) = json.loads(
            _run("llama-bench", file, "-p", 0, "-n", tokens, "-o", "json").stdout
        )
    return float(result["avg_ts"])


def complete(file: Path, prompt: str, tokens: int) -> tuple[str, float]:
    """Its greedy continuation, and its own count of the seconds spent reading and writing."""
    quietly = ("-no-cnv", "--no-display-prompt", "--no-escape", "--perf")
    done = _run(
        "llama-completion", file, "-p", prompt, "-n", tokens, "--temp", 0, "-c", 2048, *quietly
    )
    reading, writing = re.findall(r"eval time = +([\d.]+) ms", done.stderr)[:2]
    text = done.stdout.replace(" [end of text]", "").strip()
    return text, (float(reading) + float(writing)) / 1000


def _run(program: str, file: Path, *options: object) -> subprocess.CompletedProcess[str]:
    threads = settings.cores() or os.cpu_count()
    command = list(map(str, [program, "-m", file, "-t", threads, *options]))
    return subprocess.run(
        command, capture_output=True, check=True, stdin=subprocess.DEVNULL, encoding="utf-8"
    )


def convert(network: Any, tokenizer: Any, file: Path, precision: str) -> None:
    """GPT-2 or SmolLM2 as a GGUF file, whose matrices are "F32" or "Q8_0"."""
    import gguf

    config, kind = network.config, gguf.GGMLQuantizationType[precision]
    out, is_gpt2 = gguf.GGUFWriter(file, config.model_type), config.model_type == "gpt2"
    out.add_block_count(config.num_hidden_layers)
    out.add_context_length(config.max_position_embeddings)
    out.add_embedding_length(config.hidden_size)
    out.add_head_count(config.num_attention_heads)
    if is_gpt2:
        out.add_feed_forward_length(4 * config.hidden_size)
        out.add_layer_norm_eps(config.layer_norm_epsilon)
    else:
        out.add_feed_forward_length(config.intermediate_size)
        out.add_head_count_kv(config.num_key_value_heads)
        out.add_layer_norm_rms_eps(config.rms_norm_eps)
        out.add_rope_freq_base(config.rope_parameters["rope_theta"])
    _add_tokenizer(out, tokenizer, "gpt-2" if is_gpt2 else "smollm")
    architecture = gguf.MODEL_ARCH.GPT2 if is_gpt2 else gguf.MODEL_ARCH.LLAMA
    names = gguf.get_tensor_name_map(architecture, config.num_hidden_layers)
    for name, tensor in network.named_parameters():
        weights, own = tensor.detach().numpy(), names.get_name(name, (".weight", ".bias"))
        if weights.ndim == 1 or "wpe" in name:
            out.add_tensor(own, weights)
            continue
        if ".c_" in name:  # GPT-2 stores its matrices as (inputs, outputs)
            weights = weights.T.copy()
        if "q_proj" in name or "k_proj" in name:  # it rotates neighbours, where we rotate halves
            halves = weights.reshape(-1, 2, config.head_dim // 2, config.hidden_size)
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        out.add_tensor(own, gguf.quantize(weights, kind), raw_dtype=kind)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


def _add_tokenizer(out: Any, tokenizer: Any, splitting: str) -> None:
    from gguf import TokenType

    whole = json.loads(tokenizer.backend_tokenizer.to_str())
    pieces, special = whole["model"], {token["content"] for token in whole["added_tokens"]}
    tokens = sorted(pieces["vocab"], key=pieces["vocab"].get)
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre(splitting)
    out.add_token_list(tokens)
    out.add_token_types([TokenType.CONTROL if x in special else TokenType.NORMAL for x in tokens])
    out.add_token_merges([" ".join(pair) for pair in pieces["merges"]])
    out.add_eos_token_id(tokenizer.eos_token_id)
    out.add_add_bos_token(False)
