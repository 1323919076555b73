"""What the environment decides."""

import os
import re
from pathlib import Path

from nlpdemo.errors import InputError

MODEL_PREFIX = "NLPDEMO_MODEL_"
HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)

_THREAD_POOLS = ("OMP", "MKL", "OPENBLAS", "RAYON")


def host() -> str:
    """Loopback, unless this is a Space or the operator says otherwise."""
    default = "0.0.0.0" if os.environ.get("SPACE_ID") else "127.0.0.1"
    return os.environ.get("GRADIO_SERVER_NAME") or default


def on_zero_gpu() -> bool:
    return os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "t", "true")


def data_folder() -> Path | None:
    """Local copies of the registry's data sets, one folder each."""
    folder = os.environ.get("NLPDEMO_DATA_DIR")
    return Path(folder) if folder else None


def training_seconds() -> float:
    """How long one click may train for."""
    typed = os.environ.get("NLPDEMO_TRAINING_SECONDS") or "60"
    if not re.fullmatch(r"\d+(\.\d+)?", typed) or not float(typed):
        raise InputError("bad_seconds_setting")
    return float(typed)


def model_variable(key: str) -> str:
    """The variable that replaces a catalog entry: NLPDEMO_MODEL_NER_BERT_ZH for ner-bert-zh."""
    return MODEL_PREFIX + key.upper().replace("-", "_")


def model_variables() -> dict[str, str]:
    """Those that are set. An empty one asks for the built-in model."""
    return {k: v.strip() for k, v in os.environ.items() if k.startswith(MODEL_PREFIX)}


def follow_cpu_quota() -> None:
    """Left alone, torch and NumPy start a thread for each core of the host, not of the Space.

    They read these variables once, so this must run before either is imported.
    """
    if cores := os.environ.get("CPU_CORES"):
        for pool in _THREAD_POOLS:
            os.environ[f"{pool}_NUM_THREADS"] = str(max(int(float(cores)), 1))
