"""Turns off the reports that the libraries would send to their makers."""

import os
import sys

_SWITCHES = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_XET_TELEMETRY_ENABLED": "0",
    "HF_UPDATE_DOWNLOAD_COUNTS": "0",  # `datasets` would tell a counter of each load
    "DISABLE_SAFETENSORS_CONVERSION": "1",  # `transformers` would ask a Space to convert a model
    "GRADIO_ANALYTICS_ENABLED": "False",
}


def turn_off() -> None:
    """Set each switch that the operator has not. The package does this before any other import."""
    unset = {name: value for name, value in _SWITCHES.items() if not os.environ.get(name)}
    os.environ.update(unset)

    # These three read their variable on import, and the caller's program may have been first.
    if "ORT_DISABLE_TELEMETRY" in unset and (runtime := sys.modules.get("onnxruntime")):
        runtime.disable_telemetry_events()
    for module, name, value in [
        ("huggingface_hub.constants", "HF_HUB_DISABLE_TELEMETRY", True),
        ("datasets.config", "HF_UPDATE_DOWNLOAD_COUNTS", False),
    ]:
        if name in unset and module in sys.modules:
            setattr(sys.modules[module], name, value)
