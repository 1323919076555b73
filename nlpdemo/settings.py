"""What the environment decides."""

import os
import re
from pathlib import Path

from nlpdemo.errors import InputError

MODEL_PREFIX = "NLPDEMO_MODEL_"
FLOAT32 = "NLPDEMO_FLOAT32"
BLOCKLIST = "NLPDEMO_BLOCKLIST"
PASSWORD = "NLPDEMO_PASSWORD"
HUB = "NLPDEMO_HUB"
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


def offline() -> bool:
    """The Hub's own switch holds for every download."""
    from huggingface_hub import is_offline_mode

    return bool(is_offline_mode())


def training_seconds() -> float:
    """How long one click may train for."""
    return _positive("NLPDEMO_TRAINING_SECONDS", 60, "bad_seconds_setting")


def memory_budget() -> float:
    """The bytes that the app may take; or in another program, its loaded models."""
    return 1e9 * _positive("NLPDEMO_MEMORY_GB", 4, "bad_memory_setting")


def _positive(variable: str, default: float, error: str) -> float:
    typed = os.environ.get(variable) or str(default)
    if not re.fullmatch(r"\d+(\.\d+)?", typed) or not float(typed):
        raise InputError(error)
    return float(typed)


def password() -> str | None:
    """If there is one, the page and its HTTP API ask for it."""
    return os.environ.get(PASSWORD) or None


def own_hub() -> str | None:
    """The address of the Hub that the user's token belongs to, where that is not huggingface.co."""
    address = os.environ.get(HUB, "").strip().rstrip("/")
    if address and not re.fullmatch(r"https?://\S+", address):
        raise InputError("bad_hub_setting", variable=HUB)
    return address or None


def own_lessons() -> dict[str, Path]:
    """An instructor's lesson files, by name."""
    if not (folder := os.environ.get("NLPDEMO_LESSONS")):
        return {}
    if not (files := sorted(Path(folder).glob("[!.]*.toml"))):
        raise InputError("no_lessons_folder")
    return {file.name: file for file in files}


def float32() -> bool:
    """Whether every network runs as plain `transformers` would run it."""
    return _switch(FLOAT32, default=False)


def blocklist() -> bool:
    """Whether models are kept from showing words that are unfit for a classroom."""
    return _switch(BLOCKLIST, default=True)


def _switch(variable: str, default: bool) -> bool:
    typed = os.environ.get(variable, "")
    if typed not in ("", "0", "1"):
        raise InputError("bad_switch_setting", variable=variable)
    return typed == "1" if typed else default


def cores() -> int:
    """For a network's step. 0 lets the library count them."""
    typed = os.environ.get("OMP_NUM_THREADS", "")
    return int(typed) if typed.isdecimal() else 0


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
